#include "troika/trace.hpp"

#include <clocale>
#include <fstream>
#include <nlohmann/json.hpp>

#include "tests/runtime/support/child.hpp"
#include "tests/runtime/support/fixture.hpp"
#include "troika/copy.hpp"

namespace troika::test {
namespace {

constexpr const char* awkward_name = "a \"frame\"\\\n";

void do_traced_work(const Queue& queue) {
  const TraceRange range{queue, awkward_name};
  const Array x = queue.upload(iota(6));
  const Array y{queue.device(), Type::i32, {6}};
  queue.fill(y.buffer(), 0);
  queue.launch(sample(queue.device(), "add"), {.grid = {3}, .block = {2}}, x.buffer(), 1);
  queue.copy(x.buffer(), y.buffer());
  EXPECT_EQ(queue.download<int>(y), (Ints{1, 2, 3, 4, 5, 6}));
  queue.replay(Graph{queue.device(), [&](const Queue& recorder) { copy(recorder, x.flipped(0), y); }});
}

class Tracing : public RuntimeTest {};
TROIKA_ON_EVERY_DEVICE(Tracing);

TEST_P(Tracing, WritesLaunchesCopiesAndRangesAsJson) {
  if (in_child()) {
    std::setlocale(LC_ALL, "de_DE.UTF-8");  // Where it is installed, its decimal comma must not show.
    return do_traced_work(Queue{open_device(GetParam())});
  }
  const std::filesystem::path path = folder() / "trace.json";
  const ScopedVariable variable{"TROIKA_TRACE", path.string()};
  Child{}.expect_success();

  std::vector<nlohmann::json> queued;
  std::vector<std::string> ranges;
  for (const nlohmann::json& entry : nlohmann::json::parse(std::ifstream{path})) {
    if (entry["ph"] != "X") continue;
    EXPECT_GE(entry["dur"].get<double>(), 0) << entry;
    entry["cat"] == "host" ? ranges.push_back(entry["name"]) : queued.push_back(entry);
  }
  EXPECT_EQ(ranges, (std::vector<std::string>{"copy", awkward_name}));
  const std::vector<std::string> names{"upload", "fill", "add", "copy", "download"};
  ASSERT_EQ(queued.size(), names.size() + 1);
  for (std::size_t index = 0; index < names.size(); ++index) {
    EXPECT_EQ(queued[index]["name"], names[index]);
    EXPECT_LE(queued[index]["ts"].get<double>(), queued[index + 1]["ts"].get<double>());
  }
  EXPECT_EQ(queued[0]["args"]["bytes"], 24);
  EXPECT_EQ(queued[2]["args"]["grid"].get<Ints>(), (Ints{3, 1, 1}));
  EXPECT_EQ(queued.back()["cat"], "launch");
}

class TraceFile : public RuntimeTest {};
TROIKA_ON_BACKEND(TraceFile, Backend::cpu);

TEST_P(TraceFile, ThatCannotBeWrittenIsAnError) {
  if (!in_child()) {
    const ScopedVariable variable{"TROIKA_TRACE", (folder() / "absent" / "trace.json").string()};
    return Child{}.expect_success();
  }
  EXPECT_TRUE(refuses("TROIKA_TRACE", [&] { return Queue{open_device(GetParam())}; }));
}

}  // namespace
}  // namespace troika::test
