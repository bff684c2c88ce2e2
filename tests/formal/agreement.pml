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
/* A COMMIT, in one byte. */
#define COMMIT(view, prefix) (8 * (view) + (prefix))
#define PREFIX_OF(commit) ((commit) % 8)
#define RANK(commit) (4 * ((commit) / 8) + LENGTH(PREFIX_OF(commit)))

/* What each sender's control messages have said. */
byte view[3];
byte last[3] = COMMIT(0, EMPTY);
byte committed[3 * VIEWS]; /* the greatest length in each view */
byte sealed[3 * VIEWS];    /* `last`, as of its SEAL_VIEW for each view */

/* Of the correct replicas. */
byte validated[2] = EMPTY;
byte will_commit[2 * VIEWS]; /* a length */
#define LOG_VIEW(r) (last[r] / 8)

/* With the Byzantine replica's, one correct CERTIFY makes a certificate. */
byte certificates[VIEWS];  /* a bit per prefix */
byte chain[VIEWS] = EMPTY; /* the longest prefix that a correct replica has delivered */

#ifdef BUG_CERTIFICATE_QUORUM
#define CERTIFIED(v, p) true
#else
#define CERTIFIED(v, p) (certificates[v] >> (p) & 1)
#endif

#ifdef BUG_COMMIT_AFTER_SEALING
#define UNSEALED(r, v) true
#else
#define UNSEALED(r, v) ((v) >= view[r])
#endif

#ifdef BUG_UNPAID_DEBT
#define PAID(r) true
#else
#define PAID(r) (will_commit[AT(r, LOG_VIEW(r))] <= LENGTH(PREFIX_OF(last[r])))
#endif

#ifdef BUG_NEW_VIEW_QUORUM
#define DISTINCT(a, b) true
#else
#define DISTINCT(a, b) ((a) != (b))
#endif
#ifdef BUG_LOWEST_RANK
#define CHOSEN(a, b) (RANK(a) <= RANK(b))
#else
#define CHOSEN(a, b) (RANK(a) >= RANK(b))
#endif
/* Whether a NEW_VIEW that cites a and b gives p, as a's last COMMIT. */
#define CITES(a, b, v) \
  (DISTINCT(a, b) && sealed[AT(b, v)] && CHOSEN(sealed[AT(a, v)], sealed[AT(b, v)]))
#define NEW_VIEW(a, v, p) \
  (PREFIX_OF(sealed[AT(a, v)]) == (p) && (CITES(a, 0, v) || CITES(a, 1, v) || CITES(a, 2, v)))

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
#define DECIDES(v, length) \
  (COMMITS(0, v, length) + COMMITS(1, v, length) + COMMITS(2, v, length) >= COMMITS_NEEDED || \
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
#define IS_ACTIVE (IS_CORRECT && view[R] == V && LOG_VIEW(R) == V)

inline deliver_and_certify() {
  chain[V] = LONGER(chain[V], P);
  certificates[V] = certificates[V] | 1 << P
}

active [3 * VIEWS * 7] proctype step() {
  do
  /* Validate one more slot. */
  :: d_step {
      IS_ACTIVE && P / 2 == validated[R] && ON_ONE_CHAIN(P, chain[V]) ->
      validated[R] = P;
      deliver_and_certify();
      check_agreement()
    }
  /* WILL_COMMIT. That all have sent WILL_CERTIFY matters only to progress. */
  :: d_step {
      IS_ACTIVE && P == validated[R] && will_commit[AT(R, V)] < LENGTH(P) ->
      will_commit[AT(R, V)] = LENGTH(P);
      check_agreement()
    }
  /* Install and COMMIT. */
  :: d_step {
      CERTIFIED(V, P) && UNSEALED(R, V) && RANK(COMMIT(V, P)) > RANK(last[R]) ->
      if
      :: IS_CORRECT && (LOG_VIEW(R) != V || !EXTENDS(validated[R], P)) -> validated[R] = P
      :: else
      fi;
#ifdef BUG_CERTIFY_BELOW_THE_START
      certificates[V] = certificates[V] | IS_CORRECT << EMPTY;
#endif
      view[R] = LONGER(view[R], V);
      last[R] = COMMIT(V, P);
      committed[AT(R, V)] = LENGTH(P);
      check_agreement()
    }
  /* SEAL_VIEW. */
  :: d_step {
      P == EMPTY && V > view[R] && (!IS_CORRECT || PAID(R)) ->
      view[R] = V;
      sealed[AT(R, V)] = last[R]
    }
  /* Either correct replica accepts a NEW_VIEW in which R's COMMIT ranks highest. */
  :: d_step {
      NEW_VIEW(R, V, P) && (view[0] <= V || view[1] <= V) && ON_ONE_CHAIN(P, chain[V]) ->
      deliver_and_certify();
      check_agreement()
    }
  od
}
