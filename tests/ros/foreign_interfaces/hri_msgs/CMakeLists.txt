cmake_minimum_required(VERSION 3.21)
project(hri_msgs)
include(../interfaces.cmake)
