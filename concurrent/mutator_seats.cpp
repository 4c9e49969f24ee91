#include "concurrent/mutator_seats.h"

#include <algorithm>

namespace g1 {

// A refusal to bind means that the CPU has been taken from the process, and then the thread may as well stay unbound.

MutatorSeats::Seat::Seat(MutatorSeats& seats) : seats_{seats} {
  if (seats.cpus_.empty()) return;
  {
    const std::scoped_lock lock{seats.mutex_};
    index_ = static_cast<std::size_t>(std::ranges::min_element(seats.load_) - seats.load_.begin());
    ++seats.load_[index_];
  }
  home_ = seats.topology_.thread_affinity();
  static_cast<void>(seats.topology_.bind_thread({&seats.cpus_[index_], 1}));
}

MutatorSeats::Seat::~Seat() {
  if (seats_.cpus_.empty()) return;
  static_cast<void>(seats_.topology_.bind_thread(home_));
  const std::scoped_lock lock{seats_.mutex_};
  --seats_.load_[index_];
}

}  // namespace g1
