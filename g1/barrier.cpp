#include "g1/barrier.h"

#include <utility>

#include "concurrent/jitter.h"
#include "concurrent/refinement.h"
#include "concurrent/satb.h"

namespace g1 {

void Barrier::log(Reference overwritten) {
  if (overwritten == Reference::null) return;
  satb_.log(thread_.satb_log, overwritten);
}

void Barrier::mark(const Slot& slot, Reference value) {
  const Card card = card_needed(geometry_, tags_, slot, value);
  if (card == Card::clean) return;
  Jitter::point();
  cards_->mark(geometry_.card_of(&slot), geometry_.region_of(&slot), card);
  thread_.unreported_cards.add(card);
  if (thread_.unreported_cards.total() < report_every_) return;
  refinement_.add(std::exchange(thread_.unreported_cards, {}));
  if (refinement_.over_limit()) refinement_.request_sweep();
}

}  // namespace g1
