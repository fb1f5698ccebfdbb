// The text of the tracks and detections tables. Columns may be added at the end; none may change.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "core/compute/motion_packet.h"
#include "core/tracking/fusion_result.h"
#include "kernels/common/picture_view.h"

namespace voxwatch {

inline constexpr std::string_view kTracksHeader =
    "time,id,x,y,z,vx,vy,vz,sx,sy,sz,cameras,state,size_x,size_y,size_z,rxy,rxz,ryz\n";
inline constexpr std::string_view kDetectionsHeader =
    "time,x,y,width,height,area,contrast,picture_width,picture_height\n";

std::string track_rows(const FusionResult& step);
// The size of the picture is in every row, so that it survives a spreadsheet. It is blank where it is
// unknown.
std::string detection_rows(const MotionPacket& packet, std::optional<PictureSize> picture);

}  // namespace voxwatch
