"""Detecting network file systems, on which SQLite's write-ahead log (WAL) can corrupt a store."""

from pathlib import Path

import psutil

# Types as the mount table names them, without the "fuse." prefix. Includes directories shared with a VM.
NETWORK_FILE_SYSTEM_TYPES = {
    *("nfs", "nfs4", "cifs", "smb3", "smbfs", "afpfs", "afs", "webdav", "davfs", "sshfs", "rclone"),
    *("ceph", "ceph-fuse", "glusterfs", "lustre", "gpfs", "beegfs", "gvfsd-fuse", "s3fs", "gcsfuse"),
    *("9p", "drvfs", "virtiofs", "vboxsf", "vmhgfs-fuse", "prl_fs"),
}


def is_on_network_file_system(path: Path) -> bool:
    path = path.resolve()
    if psutil.WINDOWS:  # `resolve` converts a mapped drive to its UNC path
        return path.drive.startswith("\\\\")
    # A later mount on the same directory hides an earlier one, such as that of autofs.
    types = {Path(mount.mountpoint): mount.fstype for mount in psutil.disk_partitions(all=True)}
    file_system_type = next((types[parent] for parent in (path, *path.parents) if parent in types), "")
    return file_system_type.removeprefix("fuse.") in NETWORK_FILE_SYSTEM_TYPES
