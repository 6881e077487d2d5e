"""One partition for each connection, and one for each review session. Sensors keep them so."""

from collections.abc import Collection

import dagster as dg

connections = dg.DynamicPartitionsDefinition(name="connections")
sessions = dg.DynamicPartitionsDefinition(name="sessions")

PartitionRequest = dg.AddDynamicPartitionsRequest | dg.DeleteDynamicPartitionsRequest


def requests_to_match(
    partitions: dg.DynamicPartitionsDefinition, keys: Collection[str], instance: dg.DagsterInstance
) -> list[PartitionRequest]:
    known = set(partitions.get_partition_keys(dynamic_partitions_store=instance))
    requests: list[PartitionRequest] = []
    if added := sorted(set(keys) - known):
        requests.append(partitions.build_add_request(added))
    if removed := sorted(known - set(keys)):
        requests.append(partitions.build_delete_request(removed))
    return requests
