from saytree.cli import main

raise SystemExit(main())
