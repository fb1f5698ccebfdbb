#include "ui/shell/command_state.h"

#include <QAction>

namespace voxwatch::ui {
namespace {

void explain_commands(const Commands& commands, const Session& session) {
  const auto when_attached = [&](const char* reason) { return QString(session.is_attached() ? reason : ""); };
  for (QAction* command : {commands.save, commands.save_as, commands.reload})
    explain_refusal(*command, when_attached("The site's file is on the engine's machine"));
  explain_refusal(*commands.restart, when_attached("A service is restarted on its own machine"));
  explain_refusal(*commands.record, when_attached("A service records on its own machine, with --record"));
  explain_refusal(*commands.quit, when_attached("Close the console; the engine goes on tracking"));
  explain_refusal(*commands.hold, session.why_read_only());
}

}  // namespace

void enable_commands(const Commands& commands, const Session& session, const WindowState& window) {
  const Phase phase = session.phase();
  const bool playing = window.open && (phase == Phase::kRunning || phase == Phase::kPaused);
  const bool attached = window.open && session.is_attached();
  for (QAction* command : {commands.save, commands.save_as}) command->setEnabled(window.own_site);
  commands.close->setEnabled(window.open && !attached);
  commands.detach->setEnabled(attached);
  commands.reload->setEnabled(window.open && !attached && phase != Phase::kOpening);
  commands.restart->setEnabled(window.own_site && phase != Phase::kOpening);
  commands.undo->setEnabled(window.can_undo);
  commands.redo->setEnabled(window.can_redo);
  commands.pause->setChecked(window.view_paused);
  commands.pause->setEnabled((playing || window.view_paused) && !window.replaying);
  commands.hold->setEnabled(playing && window.can_hold);
  commands.hold->setChecked(phase == Phase::kPaused);
  explain_commands(commands, session);
}

}  // namespace voxwatch::ui
