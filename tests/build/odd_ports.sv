// Every shape of port that Verilator writes in a way of its own.
/* verilator lint_off SYMRSVDWORD */
module odd_ports (
    input  logic [ 7:0] s_tdata[2],
    output logic [69:0] m_tdata[3][2],
    output logic        m_tvalid[2],
    inout  wire  [ 3:0] pad,
    input  logic [ 8:1] switch,
    output logic [ 8:1] two__bars
);
  always_comb foreach (m_tdata[i, j]) m_tdata[i][j] = {6'(i), 56'd0, s_tdata[j]};
  assign m_tvalid  = '{1'b0, 1'b1};
  assign two__bars = switch;
endmodule
