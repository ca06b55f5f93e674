// The probes of what passes between the host and the device: launches and transfers.
#include <algorithm>
#include <span>

#include "model/probe/groups.hpp"
#include "model/transfer_curve.hpp"

namespace troika::probing {
namespace {

Array words_on(const Lab& lab, std::size_t words) { return {lab.zeros(words), Type::u32, {words}}; }

struct TransferSeconds {
  double up;
  double down;
};

TransferSeconds time_pageable(const Lab& lab, std::span<const Word> words) {
  const Array there = words_on(lab, words.size());
  std::vector<Word> back(words.size());
  const double up = lab.time_each([&] { lab.queue().upload(words, there); });
  const double down = lab.time_each([&] { lab.queue().download(there, back); });
  lab.require(std::ranges::equal(back, words), "transfer.download.pageable");
  return {up, down};
}

void measure_pageable(const Lab& lab, std::span<const Word> words) {
  const TransferSeconds whole = time_pageable(lab, words);
  lab.record("transfer.upload.pageable", static_cast<double>(words.size_bytes()) / whole.up, "B/s");
  lab.record("transfer.download.pageable", static_cast<double>(words.size_bytes()) / whole.down, "B/s");
  if (lab.info().backend == Backend::cpu) return;  // The model gives it no transfers.
  for (const std::size_t bytes : model::transfer_sizes) {
    if (bytes > words.size_bytes()) break;
    const TransferSeconds part = time_pageable(lab, words.first(bytes / sizeof(Word)));
    lab.record(model::transfer_name("upload", bytes), part.up, "s");
    lab.record(model::transfer_name("download", bytes), part.down, "s");
  }
}

void measure_pinned(const Lab& lab, const std::vector<Word>& words) {
  const Array there = words_on(lab, words.size());
  const auto bytes = static_cast<double>(there.size_bytes());
  const PinnedBuffer source{lab.device(), there.size_bytes()};
  const PinnedBuffer back{lab.device(), there.size_bytes()};
  std::ranges::copy(words, source.as<Word>().begin());
  const auto record = [&](const std::string& name, double speed) {
    lab.require(std::ranges::equal(back.as<Word>(), words), name);
    lab.record(name, speed, "B/s");
  };

  lab.record("transfer.upload.pinned",
             bytes / lab.time_each([&] { lab.queue().upload_async(source, there); }), "B/s");
  std::ranges::fill(back.as<Word>(), 0);
  record("transfer.download.pinned", bytes / lab.time_each([&] { lab.queue().download_async(there, back); }));

  const Array beside = words_on(lab, words.size());
  const Queue other{lab.device()};
  std::ranges::fill(back.as<Word>(), 0);
  constexpr std::size_t most_pairs = 64;
  const double both = lab.time_counted(most_pairs, [&](std::size_t pairs) {
    for (std::size_t pair = 0; pair < pairs; ++pair) {
      lab.queue().upload_async(source, beside);
      other.download_async(there, back);
    }
    other.finish();
  });
  lab.require(lab.download(beside.buffer()) == words, "transfer.duplex");
  record("transfer.duplex", 2 * bytes / both);
}

}  // namespace

void measure_launch(const Lab& lab) {
  const Grid alone{lab.kernel("probe_touch"), 1, 1};
  const Buffer count = lab.zeros(1);
  Word launches = 0;
  const auto measure = [&](const std::string& name, bool waits) {
    const double seconds = lab.time_each([&] {
      lab.run(alone, job_of(1), lab.table(), count);
      ++launches;
      if (waits) lab.queue().finish();
    });
    lab.require(lab.download(count)[0] == launches, name);
    lab.record(name, seconds, "s");
  };
  measure("launch.latency", true);
  measure("launch.interval", false);
}

void measure_transfer(const Lab& lab) {
  const Buffer tiny = lab.zeros(1);
  std::vector<Word> count{0};
  const double seconds = lab.time_each([&] {
    ++count[0];
    lab.queue().upload(count, tiny);
  });
  lab.require(lab.download(tiny) == count, "transfer.latency");
  lab.record("transfer.latency", seconds, "s");

  constexpr std::size_t most_words = (std::size_t{128} << 20) / sizeof(Word);
  const std::vector<Word> words = first_words(std::min(lab.large_words(), most_words));
  measure_pageable(lab, words);
  if (lab.is_gpu()) return measure_pinned(lab, words);
  lab.omit({"transfer.upload.pinned", "transfer.download.pinned", "transfer.duplex"},
           "a CPU's memory is the host's, with no bus between them");
}

}  // namespace troika::probing
