# Bugs that only a faulty replica brings out, so `fuzz` looks for them first.

mutant(quorum_one_short ubft_pkg.sv "> replicas / 2;" ">= replicas / 2;")
mutant(lock_not_obeyed slow_path/ubft_voter.sv
  "if (!result_i.same_hash) perform(Stop, Start);\n        else if (needs" "if (needs")
mutant(registers_read_before_the_write
  slow_path/ubft_registers.sv
  "if (enlisted_q[node_q]) perform(write_line(node, receipt(1'b0), Receipt), WriteRegister);
          else go_round" "go_round"
  slow_path/ubft_registers.sv "go_round(mark(node, marker), BeginReads, LoadMarker);"
  "perform(mark(node, marker), WriteRegister);"
  slow_path/ubft_registers.sv
  "Receipt), WriteOpening, BeginReads);" "Receipt), BeginReads, LoadMarker);"
  slow_path/ubft_registers.sv "CheckReceipts:\n        if (result_i.ok)" "CheckReceipts: if (1'b1)")
mutant(signature_not_checked engine/ubft_signer_port.sv "if (reply_holds_i) holding_q" "holding_q")
mutant(signer_counted_twice engine/ubft_signer_port.sv
  "is_quorum(Replicas, holding_q)" "is_quorum(Replicas, holding_q | holding_q << 1 | holding_q >> 1)")
mutant(commits_matched_by_slot slow_path/ubft_commit_counter.sv
  "commits_i[replica].view == certified_i.view &&" "")
mutant(catch_up_not_hashed slow_path/ubft_installer.sv
  "if (result_i.same_hash) perform(Next, Freeze);" "if (1'b1) perform(Next, Freeze);")

mutant(seals_with_a_debt slow_path/ubft_announcer.sv "<= debt_is_paid();" "<= 1'b1;")
mutant(new_view_repeats_a_replica view_change/ubft_view_checker.sv
  "is_sealed(result_i.claim, replica_q, asked_q.view)"
  "result_i.claim.purpose == PurposeModel && result_i.claim.model_view >= asked_q.view")
mutant(new_view_from_a_lower_commit view_change/ubft_view_checker.sv
  "result_i.claim.rank <= start_q" "1'b1")
