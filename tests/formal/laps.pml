// A busy kvstore neither stops the view's timer, nor makes it blame a fair leader (R38).
//
// A signed request waits. In each tick the leader may fill the tail with other batches, and the
// kvstore may take one. A fair leader gives the request the first slot that is free.

#define TAIL 3
#define QUARTER 2  // ticks
#define QUARTERS 5

bool is_fair;
byte backlog;   // slots that are decided and not executed
byte request;   // its place in the backlog, or 0 while it is not decided
byte due;       // of the backlog, what the lap waits for
byte elapsed, age;
byte work;      // the ticks in which the kvstore took a slot, or had none to take

active proctype replica() {
  if :: is_fair = true :: is_fair = false fi;
  select (backlog : 0 .. 3);
  select (elapsed : 0 .. 2);
  do
  :: atomic {
       age < QUARTERS ->
       if
       :: is_fair && request == 0 && backlog < TAIL -> backlog++; request = backlog
       :: else
       fi;
       if :: backlog = TAIL :: skip fi;

       if
       :: backlog == 0 -> work++
       :: backlog > 0  // the kvstore stalls
       :: backlog > 0 ->
          if :: request == 1 -> break :: request > 1 -> request-- :: else fi;
          backlog--;
          due = (due > 0 -> due - 1 : 0);
          work++
       fi;

       if
#ifdef BUG_TIMER_PAUSES_WHILE_THE_KVSTORE_IS_BUSY
       :: elapsed < QUARTER -> elapsed = elapsed + (backlog == 0)
#elif defined(BUG_TIMER_IGNORES_THE_KVSTORE)
       :: elapsed < QUARTER -> elapsed++
#else
       :: elapsed < QUARTER -> elapsed++; due = backlog
#endif
       :: elapsed == QUARTER && due == 0 -> elapsed = 0; age++
       :: else
       fi;

       assert(work <= QUARTERS * (QUARTER + TAIL + 1));
       assert(!is_fair || age < QUARTERS)
     }
  od
}
