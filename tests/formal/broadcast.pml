/* In one view, two correct followers deliver prefixes of one chain, whatever the leader sends each.
 *
 * The leader is Byzantine and signs everything, so its own register adds nothing. Writes reach the
 * three memory nodes one by one or never, which covers a crash. A read takes its nodes at once,
 * since reading one later would only show more. Each BUG_ macro weakens one rule, and must break
 * the assertion.
 */
#include "prefixes.pml"

#define NODES 3
#define UNREAD 0

byte locked[2] = EMPTY;
byte delivered[2] = EMPTY;
byte written[2] = EMPTY;
byte copies[2 * NODES] = EMPTY;
byte seen[2] = UNREAD; /* the other's register, as read since the last write */

/* A process for each follower and prefix P takes the steps that concern those. */
#define ME (_pid % 2)
#define OTHER (1 - ME)
#define P (_pid / 2 + 1)
#define NODE (P % NODES)

#define COPY(owner, node) copies[NODES * (owner) + (node) % NODES]
#define HAS_LANDED(node) (COPY(ME, node) == written[ME])

#ifdef BUG_REGISTER_QUORUM
#define QUORUM_HOLDS HAS_LANDED(0)
#define QUORUM_SHOWS COPY(OTHER, NODE)
#else
#define QUORUM_HOLDS (HAS_LANDED(0) + HAS_LANDED(1) + HAS_LANDED(2) >= 2)
#define QUORUM_SHOWS LONGER(COPY(OTHER, NODE), COPY(OTHER, NODE + 1))
#endif

#ifdef BUG_READ_BEFORE_THE_WRITE_LANDS
#define IS_IN_PLACE true
#else
#define IS_IN_PLACE QUORUM_HOLDS
#endif

#ifdef BUG_LOCK_IGNORED
#define OBEYS_LOCKS(p) true
#else
#define OBEYS_LOCKS(p) EXTENDS(locked[ME], p)
#endif

#ifdef BUG_REGISTER_FALLS
#define RISES(p) ((p) != written[ME])
#else
#define RISES(p) ((p) != written[ME] && EXTENDS(p, written[ME]))
#endif

#ifdef BUG_LOCKS_OUTLIVE_A_CONFLICT
#define CONTINUES(p) (LENGTH(p) > LENGTH(delivered[ME]))
#else
#define CONTINUES(p) EXTENDS(p, delivered[ME])
#endif

/* An echo names one slot, and says nothing of those before it. */
#define IS_ECHOED(p) \
  (LENGTH(locked[OTHER]) >= LENGTH(p) && \
   (locked[OTHER] >> (LENGTH(locked[OTHER]) - LENGTH(p))) % 2 == (p) % 2)

inline deliver() {
  assert(ON_ONE_CHAIN(P, delivered[0]) && ON_ONE_CHAIN(P, delivered[1]));
  delivered[ME] = LONGER(P, delivered[ME])
}

active [2 * 7] proctype step() {
  do
  :: d_step { P / 2 == locked[ME] -> locked[ME] = P }
  /* Fast. */
  :: d_step { P / 2 == delivered[ME] && EXTENDS(locked[ME], P) && IS_ECHOED(P) -> deliver() }
  /* Slow: write, land, read, judge. */
  :: d_step { OBEYS_LOCKS(P) && RISES(P) -> written[ME] = P; seen[ME] = UNREAD }
  :: d_step { !HAS_LANDED(NODE) -> COPY(ME, NODE) = written[ME] }
  :: d_step { IS_IN_PLACE && seen[ME] == UNREAD -> seen[ME] = QUORUM_SHOWS }
  :: d_step {
      P == written[ME] && CONTINUES(P) && seen[ME] != UNREAD &&
      (LENGTH(seen[ME]) <= LENGTH(delivered[ME]) || EXTENDS(locked[ME], seen[ME])) ->
      deliver()
    }
  /* Install: whatever the other has delivered may be certified. */
  :: d_step {
      EXTENDS(delivered[OTHER], P) && LENGTH(P) > LENGTH(delivered[ME]) ->
      deliver();
      locked[ME] = (EXTENDS(P, locked[ME]) -> P : locked[ME])
    }
  od
}
