// What a recording gives back: its steps, and the same or other tracks from its motion.
#include <thread>

#include "core/recording/comparison.h"
#include "core/recording/notes.h"
#include "core/recording/playback.h"
#include "core/recording/step_codec.h"
#include "core/recording/step_sorter.h"
#include "tests/core/recording/recorded_run.h"

namespace voxwatch::testing {
namespace {

using Replay = RecordedRun;

TEST_F(Replay, GivesTheRecordedTracksThroughChangesOfKnobsAndMasks) {
  record([&](Engine& engine, const Snapshot& snapshot) {
    Settings changed = settings_;
    changed.tracking.cruise_jerk = 9;
    if (snapshot.step == 25) engine.retune(changed);
    Site masked = site_;
    masked.cameras[0].masks = {{{0, 0}, {320, 0}, {320, 180}, {0, 180}}};
    if (snapshot.step == 40) engine.revise(std::make_shared<const Site>(masked));
  });
  ASSERT_EQ(steps_.back().fusion.tracks.size(), 3);
  EXPECT_EQ(stored_table(), table_);
  EXPECT_EQ(replayed(), table_);
  EXPECT_EQ(report_.differs_from_s, std::nullopt);

  const Recording recording(folder_);
  const std::vector<StepRecord> changes = recording.changes();
  ASSERT_EQ(changes.size(), 2);
  EXPECT_EQ(changes[0].serial, 26);
  EXPECT_EQ(recording.revision(changes[0].revision).settings.tracking.cruise_jerk, 9);
  EXPECT_EQ(recording.revision(changes[1].revision).site->cameras[0].masks.size(), 1);
  EXPECT_TRUE(recording.extent().value_or(Extent{}).whole);
  EXPECT_EQ(recording.ending(), Ending::kStopped);

  // Had the knob not been turned, the tracks would be others from that step on.
  Retracking unturned;
  unturned.tune = [&](const Settings&) { return settings_; };
  EXPECT_NE(replayed(unturned), table_);
  EXPECT_EQ(report_.differs_from_s, changes[0].time_s);
}

TEST_F(Replay, GivesTheTracksOfALiveRunThatDroppedFrames) {
  live_ = true;
  record([](Engine&, const Snapshot& snapshot) {
    if (snapshot.step == 25) std::this_thread::sleep_for(std::chrono::milliseconds(600));
  });
  EXPECT_GT(Recording(folder_).extent().value_or(Extent{}).last.dropped, 0);
  EXPECT_FALSE(table_.empty());
  EXPECT_EQ(replayed(), table_);
}

TEST_F(Replay, SortsEveryFrameOnceIntoTheStepsOfOtherClocksAndRates) {
  Site moved = site_;
  moved.cameras[1].clock.offset_s = 0.25;
  moved.cameras[2].clock.offset_s = -0.3;
  StepSorter sorter(site_, 30, moved, 10);
  std::vector<Step> steps;
  for (int number = 0; number < 60; ++number) {
    Step step{number};
    for (int camera = 0; camera < 4; ++camera)
      step.packets.push_back(std::make_shared<const MotionPacket>(camera, number / 30.0));
    std::ranges::move(sorter.take(step), std::back_inserter(steps));
  }
  EXPECT_GE(steps.size(), 19);  // it does not hold them all back
  std::ranges::move(sorter.rest(), std::back_inserter(steps));
  int packets = 0;
  std::int64_t number = -3;
  for (const Step& step : steps) {
    EXPECT_EQ(step.number, number++);
    for (const auto& packet : step.packets) {
      const double age_s = 0.1 * static_cast<double>(step.number) - packet->source_time_s -
                           moved.cameras[packet->camera].clock.offset_s;
      EXPECT_TRUE(age_s > -0.001 && age_s < 0.099) << age_s;
      ++packets;
    }
  }
  EXPECT_EQ(packets, 240);

  record();
  EXPECT_FALSE(replayed(with([](Settings& settings) { settings.system.target_fps = 10; })).empty());
  EXPECT_EQ(report_.steps, 21);
}

TEST_F(Replay, LeavesOutWhatNewMasksCoverAndRefusesOtherCameras) {
  record();
  Site site = site_;
  for (SiteCamera& camera : site.cameras) camera.masks = {{{-1, -1}, {321, -1}, {321, 181}, {-1, 181}}};
  Retracking request;
  request.site = std::make_shared<const Site>(site);
  EXPECT_EQ(replayed(request), "");

  site = site_;
  std::swap(site.cameras[0], site.cameras[3]);
  request.site = std::make_shared<const Site>(site);
  EXPECT_EQ(replayed(request), table_);

  site.cameras[1].name = "stranger";
  request.site = std::make_shared<const Site>(site);
  EXPECT_TRUE(mentions(refusal_of([&] { replayed(request); }), {"has no camera", site_.cameras[1].name}));
}

TEST_F(Replay, SaysThatAMotionSettingNeedsThePictures) {
  record();
  const Retracking request = with([](Settings& settings) { settings.motion.peak_sigma = 9; });
  EXPECT_TRUE(mentions(refusal_of([&] { replayed(request); }), {"motion.peak_sigma", "pictures", "'none'"}));
}

TEST_F(Replay, ComparesASpanWithTheOriginalAndCanBeCancelled) {
  record();
  Site bent = site_;
  bent.cameras[0].centre_px = *bent.cameras[0].centre_px + Vec2{2, 0};
  Retracking request;
  request.span = {1, 1.5};
  request.site = std::make_shared<const Site>(bent);
  const Comparison result = compare_tracking(folder_, request, simulation_.truth()).value_or(Comparison{});
  ASSERT_EQ(result.steps.size(), 16);
  EXPECT_EQ(result.original.tracks, 3);
  EXPECT_NEAR(result.original.mean_duration_s, 0.5, 1e-9);
  EXPECT_GT(result.original.mean_length_m, 0.5 * 3);  // they fly at 3 to 8 m/s
  EXPECT_LT(result.original.mean_length_m, 0.5 * 9);
  EXPECT_GT(result.original.score.value_or(Score{}).recall, 0.95);
  EXPECT_GT(result.again.residual_px, 1.5 * result.original.residual_px.value_or(1e9));

  std::stop_source stop;
  int calls = 0;
  EXPECT_FALSE(compare_tracking(folder_, {}, {}, stop.get_token(), [&](double) {
    if (++calls == 5) stop.request_stop();
  }));
  EXPECT_EQ(calls, 5);
}

void expect_same_camera(const CameraStatus& stored, const CameraStatus& live) {
  EXPECT_EQ(stored.state, live.state);
  EXPECT_EQ(stored.frames, live.frames);
  EXPECT_EQ(stored.last_frame_time_s, live.last_frame_time_s);
  ASSERT_TRUE(stored.motion && stored.preview);
  EXPECT_EQ(*stored.motion, *live.motion);
  ASSERT_EQ(stored.preview->size, live.preview->size);
  EXPECT_NEAR(stored.preview->pixels[500], live.preview->pixels[500], 8);
}

TEST_F(Replay, GivesTheSnapshotOfAnyStepInAnyOrder) {
  settings_.recording.pictures = PictureLevel::kPreviews;
  settings_.system.target_fps = 60;  // so every other step has no frame
  record();
  Playback playback(folder_);
  for (const std::size_t back : {1, 40, 2, 17}) {
    const Snapshot& live = steps_[steps_.size() - back];
    const auto stored =
        playback.snapshot(playback.recording().step_at(live.fusion.time_s).value_or(StepRecord{}));
    EXPECT_EQ(stored->step, live.step);
    EXPECT_EQ(stored->timing.latency_ms, live.timing.latency_ms);
    ASSERT_EQ(track_rows(stored->fusion), track_rows(live.fusion));
    for (int i = 0; i < 4; ++i) expect_same_camera(stored->cameras[i], live.cameras[i]);
    const TrackPoint& track = stored->fusion.tracks.at(0);
    EXPECT_NEAR(track.covariance.rows[2].x, live.fusion.tracks[0].covariance.rows[2].x, 1e-12);
    EXPECT_EQ(track.blobs.size(), live.fusion.tracks[0].blobs.size());
    EXPECT_TRUE(std::ranges::any_of(
        stored->fusion.voxels, [&](const Voxel& voxel) { return norm(voxel.centre - track.position) < 2; }));
  }
}

TEST_F(Replay, GivesTheTracksOfManyMomentsAtOnce) {
  record();
  std::vector<TimeSpan> spans(100);
  for (int i = 0; i < 100; ++i) spans[i] = {(i - 20.5) / 30, (i - 19.6) / 30};
  const auto found = Playback(folder_).first_tracks_in(spans);
  std::string table;
  for (const auto& step : found) table += step ? track_rows(*step) : "";
  EXPECT_EQ(table, table_);
  EXPECT_TRUE(!found.at(19) && found.at(20) && found.at(79) && !found.at(80));
}

TEST_F(Replay, HasATimelineWithAlertsAndTheUsersNotes) {
  site_.zones.push_back({.name = "all", .min = {-99, -99}, .max = {99, 99}, .floor_m = 0, .ceiling_m = 99});
  record([&](Engine&, const Snapshot& snapshot) {
    if (snapshot.step != 30) return;
    EXPECT_EQ(Recording(folder_).ending(), Ending::kGrowing);
    Notes notes(folder_);
    notes.remove_bookmark(notes.add_bookmark(0.5, "a slip"));
    notes.add_bookmark(1, "a kite'); DROP TABLE steps; --");
    notes.acknowledge(2);
  });
  const Recording recording(folder_);
  const std::vector<Activity> seconds = recording.activity();
  ASSERT_EQ(seconds.size(), 2);
  EXPECT_EQ(seconds[1].steps, 30);
  EXPECT_EQ(seconds[1].most_tracks, 3);
  EXPECT_LT(seconds[0].seeing_s, 0.9);  // the backgrounds were being learnt
  EXPECT_NEAR(seconds[1].seeing_s, 1, 0.04);
  EXPECT_EQ(recording.activity({}, 60).at(0).steps, 60);
  EXPECT_EQ(recording.steps_in({1, 1.1}).size(), 4);
  EXPECT_EQ(recording.tracks_in({1, 2}, 0.25).size(), 4);
  EXPECT_EQ(recording.step_at(-5).value_or(StepRecord{.number = 9}).number, 0);
  EXPECT_EQ(recording.track_spans().at(2).span.until_s, steps_.back().fusion.time_s);
  EXPECT_TRUE(recording.track_spans({-1, 0.1}).empty());

  const std::vector<AlertSpan> alerts = recording.alerts();
  ASSERT_EQ(alerts.size(), 3);
  EXPECT_TRUE(mentions(alerts[0].alert.text, {"entered zone 'all'"}));
  EXPECT_EQ(alerts[0].alert.site_time_s, recording.track_spans()[0].span.from_s);
  EXPECT_TRUE(!alerts[0].acknowledged && alerts[1].acknowledged);
  ASSERT_EQ(recording.bookmarks().size(), 1);
  EXPECT_EQ(recording.bookmarks()[0].text, "a kite'); DROP TABLE steps; --");
}

TEST_F(Replay, EditsLieBesideTheOriginalAndAreUndoneLater) {
  record();
  const auto ids_at = [&](double time_s) {
    const Recording recording(folder_);
    FusionResult step = recording.tracks_in({time_s, time_s}).at(0);
    TrackEdits(recording.edits()).apply(step);
    std::vector<std::uint32_t> ids;
    ids.reserve(step.tracks.size());
    for (const TrackPoint& track : step.tracks) ids.push_back(track.id);
    return ids;
  };
  using Ids = std::vector<std::uint32_t>;
  {
    Notes notes(folder_);
    notes.label(1, "kite");
    EXPECT_EQ(notes.split(1, 1.5), kFirstSplitId);
    EXPECT_EQ(ids_at(1.4), (Ids{1, 2, 3}));
    EXPECT_EQ(ids_at(1.5), (Ids{2, 3, kFirstSplitId}));
    notes.merge(1, 2);
    notes.remove(3);
    EXPECT_TRUE(mentions(refusal_of([&] { notes.label(3, "gone"); }), {"no track 3"}));
    EXPECT_TRUE(mentions(refusal_of([&] { notes.split(kFirstSplitId, 1.5); }), {"cannot be split"}));
    EXPECT_TRUE(mentions(refusal_of([&] { notes.merge(1, 1); }), {"itself"}));
  }
  EXPECT_EQ(ids_at(1.4), (Ids{1}));
  EXPECT_EQ(ids_at(1.5), (Ids{1, kFirstSplitId}));
  EXPECT_EQ(stored_table(), table_);

  const Recording recording(folder_);
  const TrackEdits edits(recording.edits());
  for (const auto& [step, kept] : {std::pair{42, 0}, {45, 1}}) {
    FusionResult result = steps_[step].fusion;
    edits.apply(result);
    EXPECT_EQ(result.tracks[0].position, steps_[step].fusion.tracks[kept].position);
  }
  const std::vector<TrackSpan> spans = edits.apply(recording.track_spans());
  ASSERT_EQ(spans.size(), 2);
  EXPECT_EQ(spans[1].span.from_s, 1.5);
  EXPECT_EQ(spans[1].label, "kite");

  Notes notes(folder_);
  EXPECT_TRUE(notes.undo() && notes.undo() && notes.redo());
  EXPECT_EQ(ids_at(1.4), (Ids{1, 3}));
  notes.label(3, "crow");
  EXPECT_FALSE(notes.can_redo());
  while (notes.undo()) continue;
  EXPECT_EQ(ids_at(1.5), (Ids{1, 2, 3}));
}

TEST_F(Replay, StoresEveryMemberOfAPacket) {
  StepMotion motion;
  motion.step.number = -7;
  motion.cameras.resize(4);
  motion.cameras[2].drops = {1, 2, 3, 4};
  motion.newest_in = {-7, std::nullopt, 3, 4};
  for (int sight = 0; sight < 6; ++sight) {
    MotionPacket packet{3, 1.0 / 3, static_cast<Sight>(sight), 2, 6.5F};
    packet.blobs.assign(2, {{1.25F, 2.5F}, {0.5F, 1}, {3, 4}, 5, -6.1F, 7.7F});
    packet.runs = {{0, 150, 159, 1}, {89, 0, 0, 0}};
    motion.step.packets.push_back(std::make_shared<const MotionPacket>(packet));
  }
  const std::string bytes = encode_motion(motion);
  const StepMotion back = decode_motion(bytes, site_);
  EXPECT_EQ(back.newest_in, motion.newest_in);
  const auto [source, queue, late, shed] = back.cameras[2].drops;
  EXPECT_EQ((std::array{source, queue, late, shed}), (std::array<std::int64_t, 4>{1, 2, 3, 4}));
  EXPECT_TRUE(std::ranges::equal(back.step.packets, motion.step.packets,
                                 [](const auto& one, const auto& other) { return *one == *other; }));
  for (std::size_t size = 0; size < bytes.size(); ++size)
    EXPECT_THROW(decode_motion(bytes.substr(0, size), site_), std::runtime_error) << size;
  site_.cameras[3].size = {{318, 180}};  // the first run no longer fits
  EXPECT_THROW(decode_motion(bytes, site_), std::runtime_error);
}

}  // namespace
}  // namespace voxwatch::testing
