cmake_minimum_required(VERSION 3.10)
project(bot C)
add_executable(bot bot.c)
