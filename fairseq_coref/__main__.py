from fairseq_coref.cli import main

raise SystemExit(main())
