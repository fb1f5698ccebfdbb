// The eleven coefficients of the direct linear transformation, as DLTdv, easyWand and Argus write them: a
// column for each camera. With a twelfth that is 1, they are its projection matrix by rows.
#include <algorithm>
#include <format>

#include "core/files/row_scanner.h"
#include "core/files/words.h"
#include "core/importing/projection_matrix.h"
#include "core/importing/readers.h"

namespace voxwatch::importing {
namespace {

constexpr std::size_t kCoefficients = 11;
constexpr std::size_t kMostRows = 2 * std::size_t{kMaxCameras};

struct Table {
  std::vector<std::vector<double>> rows;
  std::vector<int> lines;
  std::size_t count = 0;           // of its numbers
  std::vector<std::string> names;  // the last row above them
  int stray_line = 0;              // of the first cell among them that is no number
  std::string stray;
};

std::optional<double> number_in(std::string cell, char delimiter) {
  if (delimiter != ',') std::ranges::replace(cell, ',', '.');
  return parse_real(cell);
}

Table table_by(std::string_view text, char delimiter) {
  Table table;
  for (RowScanner scanner(text, delimiter, 1); scanner.next() && table.rows.size() < kMostRows;) {
    std::vector<std::string> cells(scanner.cells().begin(), scanner.cells().end());
    while (!cells.empty() && cells.back().empty()) cells.pop_back();
    // A spreadsheet's #N/A starts no comment.
    if (cells.empty() || cells.front() == "#" || cells.front().starts_with("# ")) continue;
    std::vector<double> row;
    std::optional<std::string> stray;
    for (const std::string& cell : cells) {
      if (const auto number = number_in(cell, delimiter)) {
        row.push_back(*number);
      } else if (!stray) {
        stray = cell;
      }
    }
    if (stray && table.rows.empty() && row.empty()) {
      table.names = cells;
      continue;
    }
    if (stray && table.stray_line == 0)
      std::tie(table.stray_line, table.stray) = std::pair(scanner.line(), *stray);
    table.count += row.size();
    table.rows.push_back(std::move(row));
    table.lines.push_back(scanner.line());
  }
  return table;
}

// A comma comes last, since beside another delimiter it is a decimal one.
Table table_of(std::string_view text) {
  Table best;
  for (const char delimiter : {';', '\t', '|', ' ', ','}) {
    Table table = table_by(text, delimiter);
    const auto merit = [](const Table& t) { return std::pair(t.count > 0 && t.stray_line == 0, t.count); };
    if (merit(table) > merit(best)) best = std::move(table);
  }
  return best;
}

// A list for each camera.
std::vector<std::vector<double>> coefficients_of(const Table& table, const std::string& origin) {
  if (table.stray_line > 0)
    throw InputError({origin, table.stray_line},
                     "expected a DLT coefficient, found " + in_quotes(table.stray));
  const std::size_t width = table.rows.front().size();
  std::vector<std::vector<double>> columns(width);
  for (std::size_t i = 0; i < table.rows.size(); ++i) {
    if (table.rows[i].size() != width) {
      throw InputError({origin, table.lines[i]}, std::format("this row has {} numbers, and the first has {}",
                                                             table.rows[i].size(), width));
    }
    for (std::size_t j = 0; j < width; ++j) columns[j].push_back(table.rows[i][j]);
  }
  const auto fits = [](const std::vector<double>& list) {
    return list.size() == kCoefficients || (list.size() == kCoefficients + 1 && list.back() == 1);
  };
  if (std::ranges::all_of(columns, fits)) return columns;
  if (std::ranges::all_of(table.rows, fits)) return table.rows;
  const std::size_t count = table.rows.size();
  const std::string_view hint = count == 8 ? "; eight describe a plane, not a space"
                                : count > 11 && count <= 16
                                    ? "; DLT's own terms for distortion cannot be modelled"
                                    : "";
  throw InputError(
      {origin},
      std::format("expected 11 DLT coefficients for each camera, found {} rows of {}{}", count, width, hint));
}

}  // namespace

bool is_dlt(std::string_view text) {
  const Table table = table_of(text);
  return table.count >= 8 && table.count >= table.rows.size() &&
         text.find_first_of("[{") == std::string_view::npos;
}

void read_dlt(std::string_view text, const std::string& origin, Findings& findings) {
  findings.name_format("DLT coefficients");
  const ImportOptions& options = findings.options();
  const Table table = table_of(text);
  const Mat3 shift{{{{1, 0, -options.first_pixel}, {0, 1, -options.first_pixel}, {0, 0, 1}}}};
  std::vector<ProjectionMatrix> matrices;
  std::vector<PictureSize> sizes;
  for (std::vector<double> list : coefficients_of(table, origin)) {
    if (sizes.size() == kMaxCameras)
      throw InputError({origin}, std::format("a site holds {} cameras at most", kMaxCameras));
    list.resize(kCoefficients + 1, 1);
    const ProjectionMatrix matrix =
        projection_matrix_of(list, {std::format("{}: camera {}", origin, sizes.size() + 1)});
    matrices.push_back({shift * matrix.left, shift * matrix.last});
    sizes.push_back(findings.size_of_coming_camera({origin}, sizes.size()));
  }
  const bool mirrored = face_forward(matrices, sizes);
  const bool y_up = options.y_up.value_or(mirrored);
  findings.note(
      {origin},
      std::format("its y is taken to count {}{} (--y-axis), from a first pixel at {} (--first-pixel)",
                  y_up ? "up" : "down", options.y_up ? "" : ", as a right-handed world requires",
                  options.first_pixel));
  if (y_up != mirrored)
    findings.note({origin}, "that makes its world left-handed, so the cameras are marked as mirrored");
  findings.note({origin},
                "DLT holds no distortion; if points were undistorted for it, the footage must be too");
  if (const std::size_t filled = table.rows.front().size(); table.names.size() > filled) {
    findings.note({origin}, std::format("there are no numbers below {}, which is passed over",
                                        in_quotes(table.names[filled])));
  }
  for (std::size_t i = 0; i < matrices.size(); ++i) {
    const bool named = table.names.size() == matrices.size() && matrices.size() > 1;
    SiteCamera camera{
        .name = named ? table.names[i] : std::format("cam{}", i + 1), .place = {origin}, .size = sizes[i]};
    set_projection(camera, y_up ? flipped(matrices[i], sizes[i].height) : matrices[i],
                   findings.unknown_unit_m({origin}));
    findings.add(std::move(camera));
  }
}

}  // namespace voxwatch::importing
