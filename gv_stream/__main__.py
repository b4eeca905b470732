from gv_stream.cli.app import main

main()
