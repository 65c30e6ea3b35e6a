cmake_minimum_required(VERSION 3.21)
project(audio_common_msgs)
include(../interfaces.cmake)
