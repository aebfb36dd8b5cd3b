/* Gallager-Humblet-Spira on the complete graph with lexicographic weights, without the election.
   A postponed message stays in its link and may be overtaken. One SPIN state per configuration.
   -DN=size, up to 7. Link k of node p, from 1, leads to p+k mod N.
   To keep the state small a message is one byte, the marks are bit sets, and a link has two
   slots; an assertion shows that they are enough. States: N=5 11913, N=6 354770. */
#ifndef N
#define N 5
#endif
#define SLEEP 0
#define FIND 1
#define FOUND 2
#define STOPPED 3
#define INF 22

#define ACCEPT 1
#define REJECT 2
#define CHANGEROOT 3
#define CONNECT 4   /* + level */
#define REPORT 8    /* + weight */
#define TEST 32     /* + 24 * level + name */
#define INITIATE 104 /* + 72 * (state - 1) + 24 * level + name */

#define PEER(k) ((_pid + (k)) % N)
#define PAIR(a, b) ((a) * (2 * N - (a) - 1) / 2 + (b) - (a))
#define WEIGHT(k) (_pid < PEER(k) -> PAIR(_pid, PEER(k)) : PAIR(PEER(k), _pid))
#define IN(k) (_pid * (N - 1) + (k) - 1)
#define OUT(k) (PEER(k) * (N - 1) + N - (k) - 1)
#define BIT(k) (1 << (k))
#define BASIC(k) (((branch | rejected) & BIT(k)) == 0)

#define WAITS(m, k) (m >= CONNECT && m < INITIATE && \
	(m >= TEST -> (m - TEST) / 24 > level : \
	(m >= REPORT -> k == father && state == FIND : m - CONNECT > level || m - CONNECT == level && BASIC(k))))
#define READY(k) (first[IN(k)] && state != STOPPED && \
	(state == SLEEP || !WAITS(first[IN(k)], k) || second[IN(k)] && !WAITS(second[IN(k)], k)))

byte first[N * (N - 1)], second[N * (N - 1)];
#ifdef PARALLEL /* which allows no hidden variables */
byte m, i, j, w, children;
#define DONE m = 0; i = 0; j = 0; w = 0; children = 0
#else
hidden byte m, i, j, w, children;
#define DONE skip
#endif

inline send(k, message) {
	j = OUT(k);
	if
	:: first[j] == 0 -> first[j] = message
	:: else -> assert(second[j] == 0); second[j] = message
	fi
}

/* With these weights the minimum spanning tree is the star around node 0. */
inline mark(k) { assert(_pid == 0 || PEER(k) == 0); branch = branch | BIT(k) }

inline discard(k) { if :: BASIC(k) -> rejected = rejected | BIT(k) :: else fi }

/* The lighter edge is the one to the lower node. */
inline lightest() {
	w = 0; i = 0;
	do
	:: i < N && w == 0 -> j = (i + N - _pid) % N; w = (j != 0 && BASIC(j) -> j : 0); i++
	:: else -> break
	od;
	skip
}

inline tryreport() {
	if
	:: testch == 0 ->
		children = 0;
		for (i : 1 .. N - 1) { children = children + (i != father && (branch & BIT(i)) -> 1 : 0) }
		if :: rec == children -> state = FOUND; send(father, REPORT + bestwt) :: else fi
	:: else
	fi
}

inline probe() {
	lightest(); testch = w;
	if :: testch -> send(testch, TEST + 24 * level + name) :: else -> tryreport() fi
}

inline consider(from, weight) {
	if :: weight < bestwt -> bestwt = weight; bestch = from :: else fi;
	tryreport()
}

inline moveroot() {
	if
	:: branch & BIT(bestch) -> send(bestch, CHANGEROOT)
	:: else -> mark(bestch); send(bestch, CONNECT + level)
	fi
}

inline wake() { lightest(); state = FOUND; mark(w); send(w, CONNECT) }

inline handle(from) {
	if
	:: state == SLEEP -> wake(); m = (WAITS(first[IN(from)], from) -> 0 : first[IN(from)]);
		if :: m -> first[IN(from)] = second[IN(from)]; second[IN(from)] = 0 :: else fi
	:: else ->
		if
		:: WAITS(first[IN(from)], from) -> m = second[IN(from)]
		:: else -> m = first[IN(from)]; first[IN(from)] = second[IN(from)]
		fi;
		second[IN(from)] = 0
	fi;
	if
	:: m >= INITIATE ->
		state = 1 + (m - INITIATE) / 72; level = (m - INITIATE) % 72 / 24; name = (m - INITIATE) % 24;
		father = from; bestch = 0; bestwt = INF;
		for (i : 1 .. N - 1) { if :: i != from && (branch & BIT(i)) -> send(i, m) :: else fi }
		if :: state == FIND -> rec = 0; probe() :: else fi
	:: m >= TEST && m < INITIATE ->
		if
		:: (m - TEST) % 24 != name -> send(from, ACCEPT)
		:: else -> discard(from); if :: from == testch -> probe() :: else -> send(from, REJECT) fi
		fi
	:: m >= REPORT && m < TEST ->
		if
		:: from != father -> rec++; consider(from, m - REPORT)
		:: from == father && m - REPORT > bestwt -> moveroot()
		:: from == father && m - REPORT == INF && bestwt == INF -> state = STOPPED
		:: else
		fi
	:: m >= CONNECT && m < REPORT ->
		if
		:: m - CONNECT < level -> mark(from); w = INITIATE + 72 * (state - 1) + 24 * level + name; send(from, w)
		:: else -> w = INITIATE + 24 * (level + 1) + WEIGHT(from); send(from, w)
		fi
	:: m == ACCEPT -> testch = 0; w = WEIGHT(from); consider(from, w)
	:: m == REJECT -> discard(from); probe()
	:: m == CHANGEROOT -> moveroot()
	:: else
	fi
}

active [N] proctype node() {
	byte branch, rejected;
	unsigned state : 2, level : 2, name : 5 = INF, bestwt : 5 = INF, father : 3, testch : 3, bestch : 3, rec : 3;
end:	do
	:: d_step { state == SLEEP -> wake(); DONE }
	:: d_step { READY(1) -> handle(1); DONE }
#if N > 2
	:: d_step { READY(2) -> handle(2); DONE }
#endif
#if N > 3
	:: d_step { READY(3) -> handle(3); DONE }
#endif
#if N > 4
	:: d_step { READY(4) -> handle(4); DONE }
#endif
#if N > 5
	:: d_step { READY(5) -> handle(5); DONE }
#endif
#if N > 6
	:: d_step { READY(6) -> handle(6); DONE }
#endif
	od
}
