# mutant(<name> <file in rtl/> <text that it holds once> <what replaces it>)

mutant(swapped_field requests/ubft_batcher.sv
  "<= proposal_i;" "<= '{value: proposal_i.group, group: proposal_i.value};")
mutant(dropped_valid transport/ubft_poller.sv
  "else if (arready_i) arvalid_o" "else arvalid_o")
mutant(wrong_len transport/ubft_line_writer.sv
  "len: $bits(line_t) / 8" "len: $bits(line_t)")
mutant(lost_vote consensus/ubft_promises.sv
  "received_i && received_promises_i" "received_i && received_sender_i != 3'd2 && received_promises_i")
mutant(wrong_k execution/ubft_executor.sv
  "decision_o.k <= decision_o.k + 1;" "if (4'(next_q) != batch_i.size) decision_o.k <= decision_o.k + 1;")
