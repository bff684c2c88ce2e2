/* In one view, two correct followers deliver prefixes of one chain, whatever the leader sends each.
 *
 * The leader is Byzantine and signs everything, so its own register adds nothing, and a NEW_VIEW's
 * X is any prefix of up to one slot. Each of the three memory nodes takes a write and then a read
 * in its own time, or never, which covers a crash. Installing ends a turn, and a lock taken during
 * one might as well come before it. Each BUG_ macro weakens one rule, and must break the assertion.
 */
#include "prefixes.pml"

#define NODES 3

byte start = NONE;  /* the shortest X that was delivered */
byte chain = EMPTY; /* the longest prefix that was delivered */

/* Of each follower, in this view. */
byte certificate[2] = NONE;
byte locked[2] = NONE;
byte delivered[2] = NONE;
byte echoed[2]; /* a bit per slot and value */
bool takes_new_view[2] = true;
bool has_dropped_locks[2];

/* Of its register, and its turn. */
byte written[2] = NONE;
byte answers[2];

/* Four bits per follower: its register, and whether the node has answered in its turn. */
byte node[NODES];
hidden byte spare;

/* A process for each follower and prefix P takes the steps that concern those. */
#define ME (_pid % 2)
#define OTHER (1 - ME)
#define P (_pid / 2 + 1)
#define NODE (P - 1)

#define COPY(owner) (node[NODE] >> 4 * (owner) & 7)
#define ANSWERED (8 << 4 * ME)
#define HAS_INSTALLED (certificate[ME] != NONE)
#define IS_IN_A_TURN (written[ME] != NONE)
/* An echo names one slot, and says nothing of those before it. */
#define ECHO(p) (1 << (2 * LENGTH(p) + (p) % 2))

#ifdef BUG_REGISTER_QUORUM
#define QUORUM 1
#else
#define QUORUM 2
#endif

#ifdef BUG_READ_BEFORE_THE_WRITE_LANDS
#define MAY_READ true
#else
#define MAY_READ (COPY(ME) == written[ME])
#endif

#ifdef BUG_LOCK_IGNORED
#define OBEYS_LOCKS(p) EXTENDS(p, delivered[ME])
#else
#define OBEYS_LOCKS(p) EXTENDS(locked[ME], p)
#endif

#define IS_UNDELIVERED(p) (LENGTH(p) > LENGTH(delivered[ME]))
#ifdef BUG_REGISTER_FALLS
#define MAY_WRITE(p) true
#else
#define MAY_WRITE(p) IS_UNDELIVERED(p)
#endif

#ifdef BUG_LOCKS_OUTLIVE_A_CONFLICT
#define KEEPS_LOCKS(p) (HAS_INSTALLED && LENGTH(locked[ME]) >= LENGTH(p))
#else
#define KEEPS_LOCKS(p) (HAS_INSTALLED && EXTENDS(locked[ME], p))
#endif

#ifdef BUG_LOCK_AFTER_DROPPING_LOCKS
#define MAY_LOCK HAS_INSTALLED
#else
#define MAY_LOCK (HAS_INSTALLED && !has_dropped_locks[ME])
#endif

/* Whether the other's register, holding p, lets this turn deliver. */
#define IS_COVERED(p) (LENGTH(p) <= LENGTH(certificate[ME]) || EXTENDS(locked[ME], p))
#define IS_HARMLESS(p) ((p) == NONE || (HAS_INSTALLED -> IS_COVERED(p) : (p) == written[ME]))

inline order(a, b) {
  spare = LONGER(node[a], node[b]);
  node[a] = node[a] + node[b] - spare;
  node[b] = spare
}

/* Nodes are symmetric, so they may as well be in order. */
inline sort_nodes() {
  order(0, 1);
  order(1, 2);
  order(0, 1)
}

inline turn(prefix) {
  written[ME] = prefix;
  answers[ME] = 0;
  node[0] = node[0] & ~ANSWERED;
  node[1] = node[1] & ~ANSWERED;
  node[2] = node[2] & ~ANSWERED;
  sort_nodes()
}

/* By symmetry, the chain may as well be the leftmost, and follower 0 the first to deliver. */
#define IS_SEARCHED ((IS_LEFTMOST(P) || !EXTENDS(P, chain)) && (ME == 0 || start != NONE))

inline deliver() {
  assert(ON_ONE_CHAIN(P, chain));
  chain = LONGER(P, chain)
}

active [2 * 7] proctype step() {
  do
  :: d_step {
      MAY_LOCK && P / 2 == locked[ME] ->
      turn(NONE);
      locked[ME] = P;
      echoed[ME] = echoed[ME] | ECHO(P)
    }
  /* Fast. */
  :: d_step {
      HAS_INSTALLED && P / 2 == delivered[ME] && EXTENDS(locked[ME], P) &&
      (echoed[OTHER] & ECHO(P)) && IS_SEARCHED ->
      deliver();
      delivered[ME] = P
    }
  /* Start a turn, for NEW_VIEW or for a question. It replaces one that has not delivered. */
  :: d_step { takes_new_view[ME] && LENGTH(P) < 2 -> takes_new_view[ME] = false; turn(P) }
  :: d_step { HAS_INSTALLED && OBEYS_LOCKS(P) && MAY_WRITE(P) -> turn(P) }
  /* A node takes the write, and then the read. */
  :: d_step {
      NODE < NODES && IS_IN_A_TURN && COPY(ME) != written[ME] ->
      node[NODE] = node[NODE] ^ (COPY(ME) ^ written[ME]) << 4 * ME;
      sort_nodes()
    }
  :: d_step {
      NODE < NODES && IS_IN_A_TURN && MAY_READ && answers[ME] < QUORUM &&
      !(node[NODE] & ANSWERED) && IS_HARMLESS(COPY(OTHER)) ->
      node[NODE] = node[NODE] | ANSWERED;
      answers[ME]++;
      sort_nodes()
    }
  /* Deliver X. It counts as locked, so a shorter certificate drops locks. */
  :: d_step {
      !HAS_INSTALLED && P == written[ME] && answers[ME] == QUORUM && IS_SEARCHED ->
      deliver();
#ifndef BUG_LOCK_BELOW_X
      locked[ME] = P;
#endif
      start = (start == NONE || P < start -> P : start);
      turn(NONE)
    }
  /* Deliver slowly. */
  :: d_step {
      HAS_INSTALLED && P == written[ME] && answers[ME] == QUORUM && IS_SEARCHED ->
      deliver();
      delivered[ME] = LONGER(P, delivered[ME]);
      turn(NONE)
    }
  /* Install: whatever was delivered, from X on, may be certified. */
  :: d_step {
      start != NONE && EXTENDS(P, start) && EXTENDS(chain, P) && P > certificate[ME] ->
      turn(NONE);
      if
      :: KEEPS_LOCKS(P)
      :: else ->
        has_dropped_locks[ME] = has_dropped_locks[ME] || LENGTH(locked[ME]) > LENGTH(P);
        locked[ME] = P
      fi;
#ifndef BUG_NEW_VIEW_AFTER_INSTALLING
      takes_new_view[ME] = false;
#endif
      certificate[ME] = P;
      delivered[ME] = LONGER(P, delivered[ME])
    }
  od
}
