function(drop_includes target pattern)
  if(TARGET ${target})
    get_target_property(folders ${target} INTERFACE_INCLUDE_DIRECTORIES)
    if(folders)
      list(FILTER folders EXCLUDE REGEX "${pattern}")
      set_target_properties(${target} PROPERTIES INTERFACE_INCLUDE_DIRECTORIES "${folders}")
    endif()
  endif()
endfunction()

# The PyPI wheels of ROS 2 list include folders of the machine that built them, and CMake refuses
# an imported target that names a folder which is not there. An installed ROS has none to drop.
function(drop_missing_includes)
  get_directory_property(targets IMPORTED_TARGETS)
  foreach(target IN LISTS targets)
    drop_includes(${target} "^/opt/(python|_internal)/")
  endforeach()
endfunction()

# CMake also refuses to export a folder inside the source tree, where .venv keeps NumPy's headers.
function(keep_venv_includes_private target)
  drop_includes(${target} "^/.*/site-packages/")
endfunction()
