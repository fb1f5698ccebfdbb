// VTK's XML formats: tracks as poly lines, and voxels as an image.
#include <algorithm>
#include <cmath>
#include <format>
#include <iterator>
#include <utility>

#include "core/codecs/bytes.h"
#include "core/export/line_exporter.h"
#include "core/recording/stored_scene.h"

namespace voxwatch {
namespace {

std::string opening(std::string_view type) {
  return std::format(
      "<?xml version=\"1.0\"?>\n"
      "<VTKFile type=\"{}\" version=\"1.0\" byte_order=\"LittleEndian\" header_type=\"UInt64\">\n",
      type);
}

std::string data_array(std::string_view type, std::string_view name, std::string_view values,
                       std::string_view attributes = "") {
  return std::format("<{0} type=\"{1}\" Name=\"{2}\" format=\"ascii\"{3}>{4}</{0}>\n",
                     type == "String" ? "Array" : "DataArray", type, name, attributes, values);
}

// VTK writes text as the numbers of its bytes, and a 0.
std::string text_values(std::string_view text) {
  std::string values;
  for (const char letter : text) values += std::format("{} ", letter != 0 ? static_cast<int>(letter) : ' ');
  return values + "0 ";
}

std::string time_fields(const ExportJob& job) {
  std::string fields = data_array("Float64", "span", std::format("{} {}", job.span.from_s, job.span.until_s),
                                  " NumberOfTuples=\"2\"");
  if (job.epoch) {
    fields += data_array("String", "span_utc",
                         text_values(job.utc(job.span.from_s)) + text_values(job.utc(job.span.until_s)),
                         " NumberOfTuples=\"2\"");
  }
  return fields;
}

// Pieces, which a reader joins, keep the file from having to be held whole.
class VtpExporter final : public LineExporter {
 public:
  explicit VtpExporter(const ExportJob& job) : LineExporter(job) {
    std::string ids;
    std::string labels;
    int count = 0;
    for (const auto& [id, last_s] : job.last_times_s) {
      if (job.edits.label_of(id).empty()) continue;
      ids += std::format("{} ", id);
      labels += text_values(job.edits.label_of(id));
      ++count;
    }
    const std::string tuples = std::format(" NumberOfTuples=\"{}\"", count);
    job.file.write(opening("PolyData") + "<PolyData>\n<FieldData>\n" + time_fields(job));
    if (count > 0)
      job.file.write(data_array("UInt32", "labelled_id", ids, tuples) +
                     data_array("String", "label", labels, tuples));
    job.file.write("</FieldData>\n");
  }

 private:
  struct Piece {
    std::size_t points = 0, lines = 0;
    std::string positions, velocities, times, unix_times, cameras, measured, point_ids;
    std::string line_ids, connectivity, offsets;
  };

  void write_line(std::uint32_t id, const Line& line) override {
    constexpr std::size_t kPiecePoints = 200'000;
    if (piece_.points >= kPiecePoints) write_piece();
    const auto add = [](std::string& text, auto number) {
      std::format_to(std::back_inserter(text), "{} ", number);
    };
    for (const LinePoint& point : line) {
      for (int axis = 0; axis < 3; ++axis) {
        add(piece_.positions, point.position[axis]);
        add(piece_.velocities, static_cast<float>(point.velocity[axis]));
      }
      add(piece_.times, point.time_s);
      if (const auto& epoch = job().epoch) add(piece_.unix_times, epoch->unix_time_s(point.time_s));
      add(piece_.cameras, point.cameras);
      add(piece_.measured, point.measured ? 1 : 0);
      add(piece_.point_ids, id);
      add(piece_.connectivity, piece_.points++);
    }
    if (line.size() == 1) add(piece_.connectivity, piece_.points - 1);  // a line needs two ends
    ends_ += std::max<std::size_t>(line.size(), 2);
    add(piece_.offsets, ends_);
    add(piece_.line_ids, id);
    ++piece_.lines;
  }

  void write_piece() {
    constexpr std::string_view kTriples = " NumberOfComponents=\"3\"";
    const Piece piece = std::exchange(piece_, {});
    ends_ = 0;
    job().file.write(
        std::format("<Piece NumberOfPoints=\"{}\" NumberOfLines=\"{}\">\n", piece.points, piece.lines) +
        "<PointData Scalars=\"time\" Vectors=\"velocity\">\n" + data_array("Float64", "time", piece.times) +
        (job().epoch ? data_array("Float64", "unix_time", piece.unix_times) : "") +
        data_array("UInt32", "id", piece.point_ids) +
        data_array("Float32", "velocity", piece.velocities, kTriples) +
        data_array("UInt16", "cameras", piece.cameras) + data_array("UInt8", "measured", piece.measured) +
        "</PointData>\n<CellData>\n" + data_array("UInt32", "id", piece.line_ids) +
        "</CellData>\n<Points>\n" + data_array("Float64", "position", piece.positions, kTriples) +
        "</Points>\n<Lines>\n" + data_array("Int64", "connectivity", piece.connectivity) +
        data_array("Int64", "offsets", piece.offsets) + "</Lines>\n</Piece>\n");
  }

  void write_end() override {
    write_piece();
    job().file.write("</PolyData>\n</VTKFile>\n");
  }

  Piece piece_;
  std::size_t ends_ = 0;
};

// For how long each cell of a grid over the volume held a voxel.
class VtiExporter final : public Exporter {
 public:
  explicit VtiExporter(const ExportJob& job)
      : job_(job), volume_(watched_volume(*job.site)), edge_m_(volume_.longest_side() / job.request.cells) {
    for (int axis = 0; axis < 3; ++axis)
      counts_[axis] = std::max(static_cast<int>(std::ceil(volume_.size()[axis] / edge_m_ - 1e-9)), 1);
    cells_.resize(static_cast<std::size_t>(counts_[0]) * counts_[1] * counts_[2]);
    newest_.resize(job.site->cameras.size());
  }

  void add(const StepRecord& step, const FusionResult& result) override {
    if (!scene_ || revision_.id != step.revision) {
      revision_ = job_.recording.revision(step.revision);
      scene_.emplace(*revision_.site, revision_.settings);
    }
    const StepMotion motion = job_.recording.motion_at(step.number).value_or(StepMotion{});
    for (const auto& packet : motion.step.packets) newest_[packet->camera] = packet;
    auto packets = newest_;
    std::erase(packets, nullptr);
    scene_->look_at(result.time_s, packets);
    ++turn_;
    for (const Voxel& voxel : scene_->carve(result.tracks)) mark(voxel);
  }

  void finish() override {
    const std::string extent = std::format("0 {} 0 {} 0 {}", counts_[0] - 1, counts_[1] - 1, counts_[2] - 1);
    const Vec3 first = volume_.min + Vec3{edge_m_, edge_m_, edge_m_} * 0.5;
    job_.file.write(opening("ImageData"));
    job_.file.write(std::format(R"(<ImageData WholeExtent="{0}" Origin="{1} {2} {3}" Spacing="{4} {4} {4}">
<FieldData>
{5}</FieldData>
<Piece Extent="{0}"><PointData Scalars="seconds">
<DataArray type="Float32" Name="seconds" format="appended" offset="0"/>
<DataArray type="UInt16" Name="cameras" format="appended" offset="{6}"/>
</PointData></Piece></ImageData>
<AppendedData encoding="raw">_)",
                                extent, first.x, first.y, first.z, edge_m_, time_fields(job_),
                                sizeof(std::uint64_t) + cells_.size() * sizeof(float)));
    const double step_s = 1 / revision_.settings.system.target_fps;
    write_array<float>([&](const Cell& cell) { return static_cast<float>(cell.steps * step_s); });
    write_array<std::uint16_t>([](const Cell& cell) { return cell.cameras; });
    job_.file.write("\n</AppendedData>\n</VTKFile>\n");
  }

 private:
  struct Cell {
    std::uint32_t steps = 0;
    std::uint32_t last_turn = 0;
    std::uint16_t cameras = 0;  // the most that agreed
  };

  // A voxel marks the cell of its centre, and any other whose centre it holds.
  void mark(const Voxel& voxel) {
    std::array<int, 3> low{};
    std::array<int, 3> high{};
    for (int axis = 0; axis < 3; ++axis) {
      const double place = (voxel.centre[axis] - volume_.min[axis]) / edge_m_;
      const double reach = std::max(voxel.edge_m / edge_m_ - 1, 0.0) / 2;
      low[axis] = std::max(static_cast<int>(std::floor(place - reach)), 0);
      high[axis] = std::min(static_cast<int>(std::floor(place + reach)), counts_[axis] - 1);
    }
    for (std::ptrdiff_t z = low[2]; z <= high[2]; ++z) {
      for (int y = low[1]; y <= high[1]; ++y) {
        for (int x = low[0]; x <= high[0]; ++x) {
          Cell& cell = cells_[(z * counts_[1] + y) * counts_[0] + x];
          if (std::exchange(cell.last_turn, turn_) != turn_) ++cell.steps;
          cell.cameras = std::max<std::uint16_t>(cell.cameras, voxel.cameras);
        }
      }
    }
  }

  template <class Number, class Pick>
  void write_array(Pick pick) const {
    ByteWriter out;
    out.put<std::uint64_t>(cells_.size() * sizeof(Number));
    for (const Cell& cell : cells_) out.put<Number>(pick(cell));
    job_.file.write(out.bytes());
  }

  const ExportJob& job_;
  Box volume_;
  double edge_m_;
  std::array<int, 3> counts_{};
  std::vector<Cell> cells_;
  std::uint32_t turn_ = 0;
  Revision revision_;
  std::optional<StoredScene> scene_;
  std::vector<std::shared_ptr<const MotionPacket>> newest_;  // for each camera
};

}  // namespace

std::unique_ptr<Exporter> vtp_exporter(const ExportJob& job) {
  return std::make_unique<VtpExporter>(job);
}

std::unique_ptr<Exporter> vti_exporter(const ExportJob& job) {
  if (job.request.cells < 1 || job.request.cells > kMostExportedCells)
    throw InputError(std::format("a grid has 1 to {} cells along a side", kMostExportedCells));
  return std::make_unique<VtiExporter>(job);
}

}  // namespace voxwatch
