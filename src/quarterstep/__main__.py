from quarterstep.cli import main

main()
