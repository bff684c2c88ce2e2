/* Logs of up to two slots with two values each, as nodes of a binary tree: p's children are 2p and
 * 2p + 1.
 */
#define NONE 0
#define EMPTY 1

#define LENGTH(p) (((p) > 1) + ((p) > 3))
#define EXTENDS(p, start) ((p) == (start) || (p) >> 1 == (start) || (p) >> 2 == (start))
#define ON_ONE_CHAIN(a, b) (EXTENDS(a, b) || EXTENDS(b, a))
#define IS_LEFTMOST(p) (((p) & ((p) - 1)) == 0)
#define LONGER(a, b) ((a) > (b) -> (a) : (b))
