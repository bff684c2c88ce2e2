// Whatever signed requests a faulty leader hands out, the next leader gets one decided (R16, R38).
//
// Replica 0 is the faulty leader, and the origin. It sends the two followers any requests for its
// next serial, each of two batches, and falls silent. Replica 1 then leads, and needs replica 2.

#define NONE 0
#define MALFORMED 3  // a batch is 1, 2 or this

byte pool[3];    // each replica's signed copy of the next batch
byte first[3];   // the two batches of the request that it holds, and forwards
byte second[3];

inline receive(replica, one, two, is_from_leader) {
  if
  :: first[replica] == one && second[replica] == two  // it holds this very one
  :: else ->
     if
#ifndef BUG_FIRST_REQUEST_STAYS
     :: first[replica] != NONE && is_from_leader -> take(replica, one, two)
#endif
     :: first[replica] == NONE -> take(replica, one, two)
     :: else
     fi
  fi
}

inline take(replica, one, two) {
  if
  :: one != MALFORMED && two != MALFORMED ->
     pool[replica] = one;
     first[replica] = one;
     second[replica] = two
#ifdef BUG_BATCHES_ARE_GIVEN_AS_THEY_ARE_CHECKED
  :: one != MALFORMED && two == MALFORMED -> pool[replica] = one
#endif
  :: else
  fi
}

active proctype cluster() {
  byte follower, one, two;
  do
  :: atomic {
       select (follower : 1 .. 2);
       select (one : 1 .. 3);
       select (two : 1 .. 3);
       receive(follower, one, two, true)
     }
  :: break
  od;

  // R36: each sends the other what it holds, for as long as that waits.
  if :: first[2] != NONE -> receive(1, first[2], second[2], false) :: else fi;
  if :: first[1] != NONE -> receive(2, first[1], second[1], true) :: else fi;

  // R6: the leader proposes its copy, and the follower compares it with its own.
  assert(first[1] == NONE || pool[1] == pool[2])
}
