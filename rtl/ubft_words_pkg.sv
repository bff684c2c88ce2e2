// The words on the core's streams. Their layouts are fixed: see docs/interface.md.
package ubft_words_pkg;

  typedef struct packed {
    logic [31:0] group;  // `syncronizationGroup` in the interface
    logic [31:0] value;
  } proposal_t;

  typedef struct packed {
    logic [31:0] k;
    logic [31:0] m;
  } decision_t;

  typedef enum logic [2:0] {
    RdmaRead  = 3'd0,
    RdmaWrite = 3'd1
  } rdma_op_e;

  typedef struct packed {
    logic [31:0] len;
    logic [47:0] raddr;
    logic [47:0] laddr;
    logic [23:0] qpn;
    rdma_op_e    op;
  } meta_t;

endpackage
