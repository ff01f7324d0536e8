from faultcast.bot.cli.main import main

main()
