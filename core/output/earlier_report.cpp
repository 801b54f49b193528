#include "earlier_report.hpp"

#include <fstream>
#include <nlohmann/json.hpp>

namespace sphagnum {

EarlierReport read_report(const std::filesystem::path& folder) try {
  const nlohmann::json report = nlohmann::json::parse(std::ifstream(folder / report_name));
  return {report.at("status"), report.at("steps"), report.value("warnings", std::vector<std::string>{})};
} catch (const nlohmann::json::exception&) {
  return {};
}

}  // namespace sphagnum
