// push_frames site.yaml: shows three cameras a speck that flies east at 4 m/s, 20 m up, and prints its track.
#include <voxwatch/voxwatch.h>

#include <cstdio>
#include <vector>

int main(int, char** argv) {
  VoxwatchOptions options{sizeof options, argv[1]};
  options.on_step = [](void*, const VoxwatchStep* step) {
    for (const VoxwatchTrack* t = step->tracks; t != step->tracks + step->track_count; ++t)
      printf("%.3f,%u,%.2f,%.2f,%.2f\n", step->time_s, t->id, t->position_m[0], t->position_m[1],
             t->position_m[2]);
  };
  options.on_event = [](void*, const VoxwatchEvent* event) { fprintf(stderr, "%s\n", event->text); };
  VoxwatchRun* run = nullptr;
  int status = voxwatch_open(&options, &run);
  for (int n = 0; n < 90 && status == VOXWATCH_OK; ++n) {
    for (int camera = 0; camera < 3 && status == VOXWATCH_OK; ++camera) {
      std::vector<unsigned char> pixels(640 * 480, 180);  // here a camera's SDK would give its buffer
      const int u = 240 + 3 * n - 90 * (camera - 1), v = camera == 1 ? 150 : 240;
      for (int i = 0; i < 9; ++i) pixels[(v + i / 3 - 1) * 640 + u + i % 3 - 1] = 60;
      const VoxwatchFrame frame{camera, 640, 480, 8, pixels.data(), 640, n / 30.0};
      status = voxwatch_push(run, &frame);
    }
  }
  if (status == VOXWATCH_OK) status = voxwatch_finish(run);
  if (status != VOXWATCH_OK) fprintf(stderr, "%s\n", voxwatch_error());
  voxwatch_close(run);
  return status;
}
