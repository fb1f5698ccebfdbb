#include "core/network/certificates.h"

#include <iostream>
#include <memory>

#include "app/cli/commands.h"
#include "core/engine/inputs.h"
#include "core/site/nodes.h"

namespace voxwatch::cli {
namespace {

struct CertificatesArguments {
  std::filesystem::path site, out;
  std::optional<int> days;
};

void make(const CertificatesArguments& arguments) {
  const std::vector<std::filesystem::path> written =
      make_certificates(arguments.out, nodes_of(open_site(arguments.site)), arguments.days.value_or(3650));
  for (const std::filesystem::path& file : written) std::cout << file.string() << '\n';
  std::cerr << (written.empty()
                    ? "The folder has them all already.\n"
                    : "Give each machine its own file, as network.certificate. Keep authority.pem "
                      "safe and on none of them: it signs new ones.\n");
}

}  // namespace

void add_certificates(CommandLine& line) {
  const auto arguments = std::make_shared<CertificatesArguments>();
  line.add("certificates", "Make the certificates with which a site's machines trust one another")
      .required("SITE", arguments->site, "The site file, whose cameras name the nodes")
      .required("--out", arguments->out, "The folder. What it holds already is kept")
      .number("--days", arguments->days, 1, 36'500, "How long they last; ten years otherwise")
      .example("voxwatch certificates site.yaml --out certificates")
      .run([arguments] { make(*arguments); });
}

}  // namespace voxwatch::cli
