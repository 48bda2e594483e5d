# Makes an interface package build against the ROS wheels. Load it with -DCMAKE_PROJECT_INCLUDE.

# The wheels' targets name include folders of the machine that built them.
function(_drop_missing_include_folders)
  get_directory_property(targets IMPORTED_TARGETS)
  foreach(target IN LISTS targets)
    get_target_property(folders ${target} INTERFACE_INCLUDE_DIRECTORIES)
    if(folders)
      set(kept "")
      foreach(folder IN LISTS folders)
        if(EXISTS "${folder}" OR folder MATCHES "^\\$<")
          list(APPEND kept "${folder}")
        endif()
      endforeach()
      set_target_properties(${target} PROPERTIES INTERFACE_INCLUDE_DIRECTORIES "${kept}")
    endif()
  endforeach()
endfunction()
cmake_language(DEFER CALL _drop_missing_include_folders)

# Most of the time goes into headers, which these targets then read once instead of once for each definition.
function(_compile_in_one_piece)
  get_directory_property(targets BUILDSYSTEM_TARGETS)
  list(FILTER targets INCLUDE REGEX "__rosidl_(typesupport_(fastrtps_|introspection_)?c|generator_py)$")
  if(targets)
    set_target_properties(${targets} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
  endif()
endfunction()
cmake_language(DEFER CALL _compile_in_one_piece)

# The wheels have no rclcpp, so C++ type support would only double the time of the build.
find_package(ament_cmake REQUIRED)
find_package(rosidl_default_generators REQUIRED)
list(FILTER AMENT_EXTENSIONS_rosidl_generate_idl_interfaces EXCLUDE REGEX "^rosidl_[a-z_]*_cpp:")
