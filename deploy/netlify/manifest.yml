name: indexwhen
