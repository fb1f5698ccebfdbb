#include "ui/models/notebook.h"

#include <format>
#include <utility>

#include "core/recording/notes.h"

namespace voxwatch::ui {

Notebook::Notebook(Workspace& workspace, Replay& replay) : workspace_(workspace), replay_(replay) {
  connect(&replay, &Replay::changed, this, [this] {
    if (std::exchange(folder_, replay_.folder()) == replay_.folder()) return;
    can_redo_ = false;
    write([](Notes&) { return ""; });  // learns what was undone when it was last open
  });
}

void Notebook::add_bookmark(double time_s, const QString& text) {
  write([time_s, text = text.toStdString()](Notes& notes) {
    notes.add_bookmark(time_s, text);
    return std::format("Set a bookmark at {:.2f} s", time_s);
  });
}

void Notebook::remove_bookmark(std::int64_t id) {
  write([id](Notes& notes) {
    notes.remove_bookmark(id);
    return "Removed the bookmark";
  });
}

void Notebook::acknowledge(std::uint64_t alert) {
  write([alert](Notes& notes) {
    notes.acknowledge(alert);
    return "";
  });
}

void Notebook::merge(std::uint32_t track, std::uint32_t other) {
  edit([=](Notes& notes) {
    notes.merge(track, other);
    return std::format("Track {} is now part of track {}", other, track);
  });
}

void Notebook::split(std::uint32_t track, double time_s) {
  const auto id = std::make_shared<std::uint32_t>();
  write(
      [=](Notes& notes) {
        *id = notes.split(track, time_s);
        return std::format("From {:.2f} s on, track {} is now track {}", time_s, track, *id);
      },
      [this, track, id] {
        Q_EMIT track_edited();
        if (workspace_.chosen_track() == track) workspace_.choose_track(*id);
      });
}

void Notebook::remove(std::uint32_t track) {
  edit([track](Notes& notes) {
    notes.remove(track);
    return std::format("Deleted track {}", track);
  });
  workspace_.choose_track(std::nullopt);
}

void Notebook::label(std::uint32_t track, const QString& label) {
  edit([track, label = label.toStdString()](Notes& notes) {
    notes.label(track, label);
    return label.empty() ? std::format("Track {} has no label", track)
                         : std::format("Labelled track {}: {}", track, label);
  });
}

void Notebook::undo() {
  write([](Notes& notes) { return notes.undo() ? "Undid the last edit of a track" : ""; });
}

void Notebook::redo() {
  write([](Notes& notes) { return notes.redo() ? "Made that edit of a track again" : ""; });
}

void Notebook::edit(const Entry& entry) {
  write(entry, [this] { Q_EMIT track_edited(); });
}

void Notebook::write(const Entry& entry, const std::function<void()>& then) {
  if (!replay_.is_open()) return;
  worker_.run(
      [this, entry, then, folder = replay_.folder()] {
        Notes notes(folder);
        const std::string told = entry(notes);
        return [this, then, folder, told, can_redo = notes.can_redo()] {
          if (!told.empty()) Q_EMIT reported({EventKind::kNotice, told});
          if (folder != replay_.folder()) return;
          can_redo_ = can_redo;
          if (then) then();
          replay_.read_again();
        };
      },
      [this](const std::string& reason) {
        Q_EMIT reported({EventKind::kFault, "The recording is unchanged: " + reason});
      });
}

}  // namespace voxwatch::ui
