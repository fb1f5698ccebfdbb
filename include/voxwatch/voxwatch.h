/* Voxwatch's engine, for a program that has the cameras' frames itself: see docs/embedding.md.
 *
 * This is plain C, so that any compiler and language can use it. Later versions only add to it: functions,
 * constants, and members at the end of VoxwatchOptions, VoxwatchStep and VoxwatchEvent.
 *
 * Any thread may call any function, but one at a time for each camera, and none during voxwatch_close().
 * The callbacks run on the engine's threads, never two at once. What they are given lasts until they return.
 * They may not push, finish or close. Units are metres and seconds; text is UTF-8. */
#ifndef VOXWATCH_VOXWATCH_H
#define VOXWATCH_VOXWATCH_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* What the functions return. After any but the first, voxwatch_error() gives the cause. */
enum {
  VOXWATCH_OK = 0,
  VOXWATCH_FAILED = 1,     /* the run cannot go on */
  VOXWATCH_WRONG_INPUT = 2 /* the call did nothing, and the run is as it was */
};

typedef struct VoxwatchRun VoxwatchRun;

typedef struct VoxwatchCamera {
  const char* name;
  int width, height;
} VoxwatchCamera;

/* A grey picture, or the luma plane of a colour one, in the host's memory. */
typedef struct VoxwatchFrame {
  int camera;        /* its place in the site file, from 0 */
  int width, height; /* as in the site file */
  int bits;          /* 8: a byte a pixel. 9 to 16: the low bits of a uint16_t. */
  const void* pixels;
  ptrdiff_t stride_bytes; /* from one row to the one below it */
  /* Of the exposure, rising from frame to frame; the camera's `clock` in the site file is applied to it.
   * Live, it is what voxwatch_now() was at that moment. */
  double time_s;
} VoxwatchFrame;

typedef struct VoxwatchTrack {
  uint32_t id;  /* from 1; never used for another track */
  int cameras;  /* how many showed it in this step */
  int measured; /* 0 while it is only predicted */
  double position_m[3];
  double velocity_mps[3];
  double covariance_m2[9]; /* of the position, by rows */
  double size_m[3];        /* of a body; 0 for a point */
} VoxwatchTrack;

typedef struct VoxwatchStep {
  double time_s; /* site time */
  const VoxwatchTrack* tracks;
  int track_count;
  int cameras_watching;   /* with fewer than two, no track does not mean that nothing is there */
  int64_t frames_dropped; /* by all cameras, from the start */
} VoxwatchStep;

enum {
  VOXWATCH_EVENT_NOTICE = 0,
  VOXWATCH_EVENT_FAULT = 1,
  VOXWATCH_EVENT_WARNING = 2,  /* an alert opens, or comes to this level */
  VOXWATCH_EVENT_CRITICAL = 3, /* likewise */
  VOXWATCH_EVENT_CLEARED = 4   /* an alert's cause has gone */
};

typedef struct VoxwatchEvent {
  int kind;
  const char* text;
  /* Of an alert; otherwise "", 0, -1 and 0. */
  const char* rule;  /* as in docs/outlets.md, such as "zone" */
  uint64_t alert_id; /* the same in every event of one alert */
  int camera;        /* -1 for none */
  uint32_t track_id; /* 0 for none */
} VoxwatchEvent;

/* All but the first two may be left zero. */
typedef struct VoxwatchOptions {
  size_t size;                 /* sizeof(VoxwatchOptions) */
  const char* site;            /* a site file; its cameras' sources are not used */
  const char* preset;          /* as --preset */
  const char* config;          /* as --config */
  const char* const* settings; /* each as --set, and then NULL */
  const char* record;          /* as --record */
  int bits;                    /* of the deepest frames that will come; 0 for 8 */
  int live;                    /* 0: a push may wait, and no frame is lost. 1: it never waits. */
  void* user;                  /* given to the callbacks */
  void (*on_step)(void* user, const VoxwatchStep* step);
  void (*on_event)(void* user, const VoxwatchEvent* event);
} VoxwatchOptions;

/* Such as "0.1.0". */
const char* voxwatch_version(void);
/* Why this thread's last call failed. It lasts until this thread's next call. */
const char* voxwatch_error(void);

/* Starts a run. Where it fails, *run is NULL. */
int voxwatch_open(const VoxwatchOptions* options, VoxwatchRun** run);
/* NULL past the last camera. It lasts until the run is closed. */
const VoxwatchCamera* voxwatch_camera(const VoxwatchRun* run, int camera);
/* A live run's clock, which starts at 0 and keeps pace with CLOCK_MONOTONIC. Offline it is 0. */
double voxwatch_now(const VoxwatchRun* run);
/* Copies the frame. Offline, push all cameras' frames in about the order of their times. */
int voxwatch_push(VoxwatchRun* run, const VoxwatchFrame* frame);
/* Says that a camera has no more frames, so that the others do not wait for it. */
int voxwatch_end_camera(VoxwatchRun* run, int camera);
/* Ends every camera, and waits until all that was pushed is tracked and the last callback has returned. */
int voxwatch_finish(VoxwatchRun* run);
/* Frees the run, or does nothing with NULL. Unless it was finished, frames still on their way are lost. */
void voxwatch_close(VoxwatchRun* run);

#ifdef __cplusplus
}
#endif

#endif
