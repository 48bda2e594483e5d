"""Checks of a job against its world, by other means than the product's own."""

import math

import numpy as np
import shapely
from scipy import ndimage
from shapely import LineString, Point, Polygon


def solid(world):
    outlines = [Polygon(prism.outline) for prism in world.building.walls if prism.bottom < 1.8]
    assert all(outline.convex_hull.area - outline.area < 1e-3 for outline in outlines)
    return shapely.union_all(outlines)


def patch(stance, distance=1.0):
    x, y, heading = stance
    cos, sin = math.cos(heading), math.sin(heading)
    return LineString([(x + distance * cos - side * sin, y + distance * sin + side * cos) for side in (-0.44, 0.44)])


def assert_can_be_painted(job, world, flatness=0.02):
    walls = solid(world)
    for location in job.locations:
        assert walls.buffer(flatness).covers(patch(location.stance)), location
        assert not walls.intersects(patch(location.stance, 0.99 - flatness)), location
    keep_clear = shapely.union_all([walls, *map(Polygon, world.building.no_go.values())])
    stances = np.array([world.building.start, *(one.stance for one in (*job.rooms, *job.locations))])[:, :2]
    assert min(keep_clear.distance(Point(stance)) for stance in stances) >= 0.75
    low, high = np.reshape(walls.bounds, (2, 2)) + np.array([[-1], [1]])
    x, y = np.ogrid[low[0] : high[0] : 0.05, low[1] : high[1] : 0.05]
    regions, _ = ndimage.label(~shapely.intersects_xy(keep_clear.buffer(0.55), x, y))
    assert len(set(regions[tuple(np.round((stances - low) / 0.05).astype(int).T)])) == 1
