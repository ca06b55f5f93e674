#pragma once

#include <string>
#include <string_view>

namespace troika::test {

/// A file of the first version, with made-up figures. Every later release must read it.
inline const std::string profile_version_1 = R"({
  "format": "troika-profile", "version": 1, "owner": "a key that no release knows",
  "profiles": [
    {"device": {"backend": "abacus", "kind": "gpu", "name": "Of a later release"}, "measurements": "any shape"},
    {"device": {"id": "cuda:0", "backend": "cuda", "kind": "gpu", "name": "Some GPU", "driver": "CUDA 13.0",
                "units": 132, "max_block": [1024, 1024, 64], "has_f64": true, "fans": 2},
     "date": "2026-01-02T03:04:05Z", "room": "cellar",
     "measurements": {
       "rate.f32": {"value": 6e13, "unit": "op/s", "spread": 0.01},
       "rate.f64": {"value": 1.5e13, "unit": "op/s"},
       "rate.f4": {"value": 1e15, "unit": "op/s"},
       "bandwidth.copy": {"value": 3e12, "unit": "B/s"},
       "latency.l1": {"value": 2e-8, "unit": "s"},
       "latency.l1.bytes": {"value": 131072, "unit": "B"},
       "banks.32x33": {"value": 3.2e13, "unit": "B/s"},
       "banks.32x32": {"value": 1e12, "unit": "B/s"},
       "blocks.32": {"value": 5e11, "unit": "B/s"},
       "blocks.256": {"value": 2e12, "unit": "B/s"}},
     "omissions": {"blocks.1024": "too large"},
     "timings": [
       {"work": {"kernel": "matmul", "type": "f64", "flops": 1e9}, "seconds": 0.25},
       {"work": {"kernel": "my.scan", "bytes": 4096}, "seconds": 0.5},
       {"work": {"kernel": "later", "type": "f4"}, "seconds": 1}]}]})";

/// `text` with the first `old` in it replaced.
inline std::string edited(std::string text, std::string_view old, std::string_view with) {
  return text.replace(text.find(old), old.size(), with);
}

}  // namespace troika::test
