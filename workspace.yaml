# For `dagster dev -w workspace.yaml`. THOTH_CONFIG names the project; `tht up` needs neither.
load_from:
  - python_module:
      module_name: thoth_pipeline.assets.definitions
      location_name: thoth
