#include "core/site/site_values.h"

#include <algorithm>
#include <cmath>
#include <format>

#include "core/files/dates.h"

namespace voxwatch {
namespace {

// Rounding to three decimals moves the product of two rows by up to 0.0018.
constexpr double kTypedTolerance = 0.002;

void require_rotation(const Mat3& matrix, const YamlNode& node) {
  const auto& rows = matrix.rows;
  for (int i = 0; i < 3; ++i) {
    if (std::abs(dot(rows[i], rows[i]) - 1) <= kTypedTolerance) continue;
    node.fail(
        std::format("this matrix is not a rotation: row {} has length {:.4g}, and must have length 1 "
                    "to three decimals",
                    i + 1, norm(rows[i])));
  }
  for (const auto& [i, j] : {std::pair{0, 1}, {0, 2}, {1, 2}}) {
    if (std::abs(dot(rows[i], rows[j])) <= kTypedTolerance) continue;
    node.fail(
        std::format("this matrix is not a rotation: rows {} and {} must be at right angles, but their "
                    "dot product is {:.4g}",
                    i + 1, j + 1, dot(rows[i], rows[j])));
  }
  if (dot(cross(rows[0], rows[1]), rows[2]) > 0) return;
  node.fail(
      "this matrix is a mirror, not a rotation: its determinant is -1. The rows are the camera's right, down "
      "and ahead in a right-handed world; one may have the wrong sign");
}

// The Newton-Schulz iteration, which squares the error each time.
Mat3 nearest_rotation(Mat3 matrix) {
  for (int step = 0; step < 8; ++step) {
    const Mat3 cubed = matrix * matrix.transposed() * matrix;
    double error = 0;
    for (int i = 0; i < 3; ++i) error = std::max(error, norm(cubed.rows[i] - matrix.rows[i]));
    if (error < 1e-13) break;
    for (int i = 0; i < 3; ++i) matrix.rows[i] = matrix.rows[i] * 1.5 - cubed.rows[i] * 0.5;
  }
  return matrix;
}

bool touch(const YamlNode& first, const YamlNode& second) {
  return second.place().line == first.place().line &&
         second.place().column == first.place().column + std::ssize(first.text()) + 1;
}

}  // namespace

void refuse_decimal_commas(const std::vector<YamlNode>& terms) {
  for (std::size_t i = 1; i < terms.size(); ++i) {
    const std::string whole = terms[i - 1].text();
    const std::string decimals = terms[i].text();
    if (touch(terms[i - 1], terms[i]) && whole.find('.') == std::string::npos &&
        decimals.find_first_not_of("0123456789") == std::string::npos && decimals != "0") {
      terms[i - 1].fail(
          std::format("'{},{}' may be one number or two; write a decimal point, or a space after the comma",
                      whole, decimals));
    }
  }
}

Vec3 read_point(const YamlNode& node) {
  const auto [x, y, z] = node.reals<3>(-kFarthestM, kFarthestM);
  // [100,5,0] is only terse, but [100,5, 0] may lack a number.
  const std::vector<YamlNode> terms = node.items();
  if (touch(terms[0], terms[1]) != touch(terms[1], terms[2])) refuse_decimal_commas(terms);
  return {x, y, z};
}

Vec2 read_pixels(const YamlNode& node, double least) {
  const auto [x, y] = node.reals<2>(least, kFarthestPx);
  return {x, y};
}

Mat3 read_rotation(const YamlNode& node) {
  const auto is_row = [](const YamlNode& item) { return item.is_list(); };
  if (!node.is_list() || node.items().size() != 3 || !std::ranges::all_of(node.items(), is_row)) {
    node.fail_expecting("three rows of three numbers, as in [[1, 0, 0], [0, 1, 0], [0, 0, 1]]");
  }
  Mat3 matrix;
  for (int i = 0; i < 3; ++i) {
    const auto [x, y, z] = node.items()[i].reals<3>();
    matrix.rows[i] = {x, y, z};
  }
  return exact_rotation(matrix, node);
}

Mat3 exact_rotation(const Mat3& matrix, const YamlNode& node) {
  require_rotation(matrix, node);
  return nearest_rotation(matrix);
}

std::string read_epoch(const YamlNode& node) {
  const auto utc = parse_utc(node.text());
  if (!utc) node.fail_expecting("a date and time such as 2026-05-01T04:30:00Z");
  return utc->text();
}

}  // namespace voxwatch
