# The tools that `./dev gate`, `lint`, `mutants --generate` and `bench` install in .tools/.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - actionlint=1.7
  - cocotb=2.0.1
  - fmt=12.2
  - make
  - mypy=1.20.0
  - pyslang=11.0
  - python=3.13
  - ruff=0.16.9
  - verilator=5.052  # cocotb needs 5.036 or later
  - yosys=0.69  # Debian's has no read_slang
