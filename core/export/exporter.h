// One format's writer. It gets each step once, in order, with the edits applied. One thread.
#pragma once

#include <map>
#include <memory>
#include <optional>

#include "core/export/export.h"
#include "core/export/when_and_where.h"
#include "core/files/output_file.h"
#include "core/recording/recording.h"

namespace voxwatch {

struct ExportJob {
  const ExportRequest& request;
  const Recording& recording;
  OutputFile& file;
  TimeSpan span;                     // what is both asked for and stored
  std::shared_ptr<const Site> site;  // at the end of the span
  std::optional<Epoch> epoch;
  std::optional<Earth> earth;
  TrackEdits edits;
  std::map<std::uint32_t, double> last_times_s;        // by edited id
  std::function<std::vector<std::string>()> warnings;  // of all that has been missed so far

  std::string utc(double time_s) const { return epoch ? epoch->utc(time_s) : ""; }
  // Those in force then.
  const std::vector<Zone>& zones_of(const Revision& revision) const {
    return request.site && !request.site->zones.empty() ? request.site->zones : revision.site->zones;
  }
};

class Exporter {
 public:
  Exporter() = default;
  virtual ~Exporter() = default;
  Exporter(const Exporter&) = delete;
  Exporter& operator=(const Exporter&) = delete;

  virtual void add(const StepRecord& step, const FusionResult& result) = 0;
  virtual void finish() = 0;
};

// The job must outlive each.
std::unique_ptr<Exporter> points_exporter(const ExportJob& job);
std::unique_ptr<Exporter> summary_exporter(const ExportJob& job);
std::unique_ptr<Exporter> vtp_exporter(const ExportJob& job);
std::unique_ptr<Exporter> vti_exporter(const ExportJob& job);
std::unique_ptr<Exporter> geojson_exporter(const ExportJob& job);
std::unique_ptr<Exporter> kml_exporter(const ExportJob& job);
std::unique_ptr<Exporter> report_exporter(const ExportJob& job);

}  // namespace voxwatch
