from faultcast.bot.cli.main import run

run()
