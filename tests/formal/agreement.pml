/* Agreement across views, as docs/protocol.md designs it.
 *
 * Replicas 0 and 1 are correct, and replica 2 is Byzantine. Messages are facts that stay true, and
 * a replica may act on any of them at any time, or never: that covers loss and delay.
 *
 * It assumes what the broadcasts give: a view has one chain, and a sender has one history of valid
 * control messages. Within that, every leader proposes anything, and replica 2 signs and promises
 * everything. Each BUG_ macro weakens one rule, and must break the assertion.
 */
#include "prefixes.pml"

#ifdef BUG_CERTIFY_BELOW_THE_START
#define VIEWS 3 /* it does harm only in the view after next */
#endif
#ifndef VIEWS
#define VIEWS 2
#endif
#define QUORUM 2

#define AT(replica, view) (VIEWS * (replica) + (view))
/* A certificate, or its COMMIT, in one byte. */
#define COMMIT(view, prefix) (8 * (view) + (prefix))
#define PREFIX_OF(commit) ((commit) % 8)
#define RANK(commit) (4 * ((commit) / 8) + LENGTH(PREFIX_OF(commit)))

/* What each sender's control messages have said. */
byte view[3];
byte last[3] = COMMIT(0, EMPTY);
byte committed[3 * VIEWS]; /* the greatest length in each view */
byte sealed[3 * VIEWS];    /* `last`, as of its SEAL_VIEW for each view */

/* Of the correct replicas. */
byte installed[2] = COMMIT(0, EMPTY);
byte validated[2] = EMPTY;
byte will_commit[2 * VIEWS]; /* a length */
byte debt[2];                /* a rank */
#define LOG_VIEW(r) (installed[r] / 8)

/* With the Byzantine replica's, one correct CERTIFY makes a certificate. */
byte certificates[VIEWS];  /* a bit per prefix */
byte chain[VIEWS] = EMPTY; /* the longest prefix that a correct replica has delivered */

#ifdef BUG_CERTIFICATE_QUORUM
#define CERTIFIED(v, p) true
#else
#define CERTIFIED(v, p) (COMMIT(v, p) == COMMIT(0, EMPTY) || certificates[v] >> (p) & 1)
#endif

#ifdef BUG_COMMIT_AFTER_SEALING
#define UNSEALED(r, v) true
#else
#define UNSEALED(r, v) ((v) >= view[r])
#endif

#ifdef BUG_UNPAID_DEBT
#define PAID(r) true
#else
#define PAID(r) (debt[r] <= RANK(last[r]))
#endif

#ifdef BUG_PROMISE_AFTER_SEALING
#define MAY_PROMISE(r, v) true
#else
#define MAY_PROMISE(r, v) ((v) >= view[r])
#endif

/* Whether a NEW_VIEW for v may ask for the certificate x. A model that has a later view had a rank
 * no higher when it passed v, so only that one is cited.
 */
#define IS_SEALED(r, v) (sealed[AT(r, v)] != NONE)
#define COVERS(x, r, v) (IS_SEALED(r, v) && RANK(x) >= RANK(sealed[AT(r, v)]))
#define COVERED(x, v) (COVERS(x, 0, v) + COVERS(x, 1, v) + COVERS(x, 2, v))
#if defined(BUG_NEW_VIEW_QUORUM)
#define CITES_ENOUGH(x, v) (COVERED(x, v) >= QUORUM - 1)
#elif defined(BUG_LOWEST_RANK)
#define CITES_ENOUGH(x, v) \
  (COVERED(x, v) >= 1 && IS_SEALED(0, v) + IS_SEALED(1, v) + IS_SEALED(2, v) >= QUORUM)
#else
#define CITES_ENOUGH(x, v) (COVERED(x, v) >= QUORUM)
#endif
#define NEW_VIEW(v, earlier, p) \
  ((earlier) < (v) && CERTIFIED(earlier, p) && CITES_ENOUGH(COMMIT(earlier, p), v))

#ifdef BUG_COMMITS_OF_ANY_VIEW
#define COMMITS(r, v, length) (committed[AT(r, v)] >= (length) || committed[AT(r, 1)] >= (length))
#else
#define COMMITS(r, v, length) (committed[AT(r, v)] >= (length))
#endif
#ifdef BUG_COMMIT_QUORUM
#define COMMITS_NEEDED (QUORUM - 1)
#else
#define COMMITS_NEEDED QUORUM
#endif
/* In the last view a COMMIT binds replica 2 to nothing, so it counts as having sent them all. */
#define IS_LAST(v) ((v) == VIEWS - 1)
#define COMMITTERS(v, length) \
  (COMMITS(0, v, length) + COMMITS(1, v, length) + (IS_LAST(v) || COMMITS(2, v, length)))
#define DECIDES(v, length) \
  (COMMITTERS(v, length) >= COMMITS_NEEDED || \
   (will_commit[AT(0, v)] >= (length) && will_commit[AT(1, v)] >= (length)))

hidden byte each, prefix, longest;

/* All that could be decided now, by a replica that holds its view's chain. */
inline check_agreement() {
  longest = EMPTY;
  for (each : 0 .. VIEWS - 1) {
    prefix = chain[each];
    do
    :: prefix != EMPTY && !DECIDES(each, LENGTH(prefix)) -> prefix = prefix / 2
    :: else -> break
    od;
    assert(ON_ONE_CHAIN(prefix, longest));
    longest = LONGER(prefix, longest)
  }
  skip
}

/* A process for each replica R, view V and prefix P takes the steps that concern those. */
#define R (_pid % 3)
#define V (_pid / 3 % VIEWS)
#define P (_pid / 3 / VIEWS + 1)
#define IS_CORRECT (R < 2)
#define IS_ACTIVE (IS_CORRECT && LOG_VIEW(R) == V && MAY_PROMISE(R, V))

inline deliver_and_certify() {
  chain[V] = LONGER(chain[V], P);
  certificates[V] = certificates[V] | 1 << P
}

active [3 * VIEWS * 7] proctype step() {
  do
  /* Validate one more slot. Values are symmetric, so view 0 may as well take the leftmost. */
  :: d_step {
      IS_ACTIVE && P / 2 == validated[R] && ON_ONE_CHAIN(P, chain[V]) &&
      (V > 0 || IS_LEFTMOST(P)) ->
      validated[R] = P;
      deliver_and_certify();
      check_agreement()
    }
  /* WILL_COMMIT. That all have sent WILL_CERTIFY matters only to progress. */
  :: d_step {
      IS_ACTIVE && P == validated[R] && will_commit[AT(R, V)] < LENGTH(P) ->
      will_commit[AT(R, V)] = LENGTH(P);
      debt[R] = RANK(COMMIT(V, P));
      check_agreement()
    }
  /* Install, sealed or not. */
  :: d_step {
      IS_CORRECT && CERTIFIED(V, P) && RANK(COMMIT(V, P)) > RANK(installed[R]) ->
#ifdef BUG_CERTIFY_BELOW_THE_START
      certificates[V] = certificates[V] | 1 << EMPTY;
#endif
      validated[R] = (LOG_VIEW(R) == V && EXTENDS(validated[R], P) -> validated[R] : P);
      installed[R] = COMMIT(V, P)
    }
  /* COMMIT. */
  :: d_step {
      (IS_CORRECT -> installed[R] == COMMIT(V, P) : !IS_LAST(V) && CERTIFIED(V, P)) &&
      UNSEALED(R, V) && RANK(COMMIT(V, P)) > RANK(last[R]) ->
      view[R] = LONGER(view[R], V);
      last[R] = COMMIT(V, P);
      committed[AT(R, V)] = LENGTH(P);
      check_agreement()
    }
  /* SEAL_VIEW. */
  :: d_step {
      P == EMPTY && V == view[R] + 1 && (!IS_CORRECT || PAID(R)) ->
      view[R] = V;
      sealed[AT(R, V)] = last[R]
    }
  /* Either correct replica certifies a NEW_VIEW's X, and keeps its log. Here R is X's view. */
  :: d_step {
      NEW_VIEW(V, R, P) && (view[0] <= V || view[1] <= V) && ON_ONE_CHAIN(P, chain[V]) ->
      deliver_and_certify();
      check_agreement()
    }
  od
}
