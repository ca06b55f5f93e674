// The page as a real browser lays it out.
#include <gmock/gmock.h>

#include <cstdlib>
#include <filesystem>

#include "tests/bench/made_up.hpp"
#include "tests/cli/command.hpp"

namespace troika::compare {
namespace {

TEST(ComparePage, ShowsItsChartsAndKeepsNamesAsTextInABrowser) {
  const test::Folder folder;
  const auto shell = [&](const std::string& command) {
    return std::system(("cd " + test::shell_word(folder.path("")) + " && " + command).c_str()) == 0;
  };
  if (!shell("command -v chromium-headless-shell >browser || command -v chromium >browser")) {
    GTEST_SKIP() << "neither chromium-headless-shell nor chromium is installed";
  }
  const std::string name = R"("></title></style><img src=x onerror=close()><script>close()</script>&lt;{0})";
  Report report = made_up_report();
  report.devices[0].info.name = report.devices[0].info.driver = report.runs[0].release = name;
  report.comparisons[2].results[0].message = report.comparisons[2].name = report.comparisons[3].kernel = name;
  report.comparisons[0].series = report.comparisons[1].series = name;
  folder.put("page.html", to_html(report));
  std::filesystem::copy_file(TROIKA_BENCH_TESTS "/page_check.html", folder.path("check.html"));

  // Its sandbox does not start for root, and it opens only these two files. No name resolves, as when
  // offline.
  ASSERT_TRUE(
      shell(R"sh(timeout 120 "$(cat browser)" --headless --no-sandbox --disable-gpu --user-data-dir=profile \
      --disable-background-networking --no-proxy-server --host-resolver-rules='MAP * ~NOTFOUND' \
      --allow-file-access-from-files --dump-dom "file://$PWD/check.html" >facts 2>log)sh"))
      << folder.get("log");

  std::string letters = "name:";
  for (const char letter : name) letters += " " + std::to_string(letter);
  const std::string page = folder.get("facts");
  const std::string facts = page.substr(0, page.find("</pre>"));
  for (const std::string& fact : std::vector<std::string>{
           "foreign elements: 0", letters, "tooltips with the name: 3", "twins: same card as cuda:0",
           "kernel bars: 0,100,98", "bars with transfers: 5,100,3", "bars for the wrong result: 0,0,0",
           "crossovers: cuda:0,between N = 100 and 1000,opencl:0,not by N = 1000", "bands: 1", "curves: 5",
           "roofline marks: 3,4,2", "hollow marks: 2", "colours: 3", "wide overflow: 0", "wide clipped: 0",
           "narrow overflow: 0", "narrow clipped: 0"}) {
    EXPECT_THAT(facts, testing::HasSubstr("\n" + fact + ";"));
  }
}

}  // namespace
}  // namespace troika::compare
