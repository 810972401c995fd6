from leitai_cli.main import main

main()
