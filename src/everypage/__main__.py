from everypage.cli.main import main

main()
