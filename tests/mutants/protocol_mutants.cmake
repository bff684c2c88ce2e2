# Bugs that only a faulty replica brings out, so `fuzz` looks for them first.

mutant(quorum_one_short ubft_pkg.sv "> replicas / 2;" ">= replicas / 2;")
mutant(lock_not_obeyed slow_path/ubft_voter.sv
  "if (!result_i.same_hash) perform(Stop, Start);\n        else if (needs" "if (needs")
mutant(registers_read_before_the_write slow_path/ubft_registers.sv
  "Write: perform(write_to(node, block() + offset_of(self_i, our_half()), Work), Read);
        Read: perform(read_registers(node, block()), Mark);"
  "Write: perform(read_registers(node, block()), Read);
        Read: perform(write_to(node, block() + offset_of(self_i, our_half()), Work), Mark);"
  "answered_q[node_q] <= result_i.ok;" "answered_q[node_q] <= 1'b1;")
mutant(signature_not_checked engine/ubft_signer_port.sv "if (reply_holds_i) holding_q" "holding_q")
mutant(signer_counted_twice engine/ubft_signer_port.sv
  "is_quorum(Replicas, holding_q)" "is_quorum(Replicas, holding_q | holding_q << 1 | holding_q >> 1)")
mutant(commits_matched_by_slot slow_path/ubft_commit_counter.sv
  "commits_i[replica].view == certified_i.view &&" "")
mutant(catch_up_not_hashed slow_path/ubft_installer.sv
  "if (result_i.same_hash) perform(Next, Freeze);" "if (1'b1) perform(Next, Freeze);")

mutant(seals_with_a_debt slow_path/ubft_announcer.sv " && is_paid();" ";")
mutant(new_view_repeats_a_replica view_change/ubft_view_checker.sv
  "is_model_of(result_i.claim, replica_q)" "result_i.claim.purpose == PurposeModel")
mutant(new_view_from_a_lower_commit view_change/ubft_view_checker.sv
  "result_i.claim.rank <= start_q" "1'b1")
