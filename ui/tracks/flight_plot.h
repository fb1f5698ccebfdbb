// Paints one figure of a flight against time, small. GUI thread.
#pragma once

#include "ui/tracks/evidence.h"

class QPainter;

namespace voxwatch::ui {

struct PlottedFigure {
  const char* name;
  const char* unit;
  double FlightSample::* member;
};

void paint_flight_plot(QPainter& painter, const QRect& area, const Evidence& evidence,
                       const PlottedFigure& figure);

}  // namespace voxwatch::ui
