# From the bottom up: a job depends only on those above it in this list.
foreach(job files profiling geometry settings site capture importing scoring simulation compute codecs tracking smoothing control monitoring engine coverage outlets recording network raw nodes remote export calibration benchmark checkup)
  add_subdirectory(${job})
endforeach()
