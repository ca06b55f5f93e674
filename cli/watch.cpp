#include "cli/watch.hpp"

#include <pthread.h>
#include <semaphore.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <csignal>
#include <cstdio>
#include <exception>
#include <thread>

namespace troika::cli {
namespace {

constexpr std::array watched{SIGINT, SIGTERM, SIGHUP, SIGSEGV, SIGBUS, SIGABRT, SIGILL, SIGFPE};

sem_t ended;
pthread_t watcher;
std::atomic<int> caught;
std::exception_ptr failure;

void on_signal(int signal) {
  int none = 0;
  caught.compare_exchange_strong(none, signal);
  sem_post(&ended);
  if (!is_crash(signal)) return;
  alarm(10);  // The thread may hold a lock that the watcher will need.
  while (pthread_equal(pthread_self(), watcher) == 0) pause();
}

}  // namespace

bool is_crash(int signal) { return signal != SIGINT && signal != SIGTERM && signal != SIGHUP; }

int watch(const std::function<void()>& work) {
  sem_init(&ended, 0, 0);
  watcher = pthread_self();
  std::array<struct sigaction, watched.size()> before{};
  for (std::size_t i = 0; i < watched.size(); ++i) {
    struct sigaction action{};
    action.sa_handler = on_signal;
    action.sa_flags = SA_RESTART;
    sigaction(watched[i], nullptr, &before[i]);
    if (before[i].sa_handler != SIG_IGN) sigaction(watched[i], &action, nullptr);  // As under nohup.
  }

  std::thread worker{[work] {
    try {
      work();
    } catch (...) {
      failure = std::current_exception();
    }
    sem_post(&ended);
  }};
  while (sem_wait(&ended) != 0) continue;
  if (const int signal = caught; signal != 0) {
    worker.detach();
    return signal;
  }
  worker.join();
  for (std::size_t i = 0; i < watched.size(); ++i) sigaction(watched[i], &before[i], nullptr);
  if (failure) std::rethrow_exception(failure);
  return 0;
}

void die_of(int signal) {
  std::fflush(stdout);
  std::signal(signal, SIG_DFL);
  std::raise(signal);
  _exit(128 + signal);
}

}  // namespace troika::cli
