// Every batch that a restarted replica makes is executed, unless it restarts again (R46 to R48).
//
// The origin has up to three lives, and holds two batches at a time. Whatever it has ever sent may
// be ordered at any later time. It follows the order with any delay, from the start in each life.

#define WINDOW 2
#define LIVES 3
#define SLOTS 4
#define SERIALS 16

#ifdef BUG_FENCE_IS_TOO_SHORT
#define FENCE_SERIALS (WINDOW - 1)
#else
#define FENCE_SERIALS (WINDOW + 1)
#endif

// A set of batches that have one serial.
#define batch_of(life) (1 << life)
#define fence_of(life) (16 << life)
#define is_fence(it) (it >= 16)

#ifdef BUG_ANY_FENCE_WILL_DO
#define is_own_fence(it) is_fence(it)
#else
#define is_own_fence(it) (it == fence_of(life))
#endif

byte sent[SERIALS];
byte order[SLOTS];  // the batches that were not skipped
byte slots, next;   // of the order: its length, and the origin's next serial

// The origin.
byte life, slots_executed, executed, serial;
bool rejoining;

inline decide(it) {
  atomic {
    slots < SLOTS && sent[next] & it ->
    // Another batch in this place would lose the one that the living origin has made.
    assert(!(sent[next] & batch_of(life)) || it == batch_of(life));
    assert(!is_fence(it) || !(sent[next + 1] & batch_of(life)));
    order[slots] = it;
    slots++;
    next = next + (is_fence(it) -> FENCE_SERIALS : 1)
  }
}

active proctype cluster() {
  do
  :: decide(batch_of(0))
  :: decide(batch_of(1))
  :: decide(batch_of(2))
  :: decide(fence_of(1))
  :: decide(fence_of(2))
  od
}

active proctype origin() {
  do
  :: d_step {
       !rejoining && serial < executed + WINDOW ->
       assert(serial >= next);
       sent[serial] = sent[serial] | batch_of(life);
       serial++
     }
  :: d_step { rejoining -> sent[executed] = sent[executed] | fence_of(life) }
  :: d_step {
       slots_executed < slots ->
       executed = executed + (is_fence(order[slots_executed]) -> FENCE_SERIALS : 1);
       if
       :: rejoining && is_own_fence(order[slots_executed]) -> rejoining = false; serial = executed
       :: else
       fi;
       slots_executed++
     }
  :: d_step {
       life < LIVES - 1 ->
       life++;
       slots_executed = 0;
       executed = 0;
       serial = 0;
#ifndef BUG_NO_FENCE
       rejoining = true
#endif
     }
  od
}
